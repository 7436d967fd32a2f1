"""The runs that a sweep has finished, kept on disk as they come in, in any order.

It is an SQLite database, so a kill at any moment leaves it whole, and one sweep at a time can
hold it. A record is a stretch of consecutive runs of one combination.
"""

import contextlib
import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from newlife.core.errors import InputError, OutputError
from newlife.experiments.trials import Outcome

FILE_NAME = "journal.sqlite"


class Journal:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def add(self, first: int, outcomes: list[Outcome]) -> None:
        record = first, len(outcomes), json.dumps(outcomes, separators=(",", ":"))
        self._database.execute("INSERT INTO runs VALUES (?, ?, ?)", record)

    def missing(self, runs: int) -> list[range]:
        """There are no more gaps than there were batches in flight."""
        gaps, reached = [], 0
        for first, count in self._database.execute("SELECT first, count FROM runs ORDER BY first"):
            if first > reached:
                gaps.append(range(reached, first))
            reached = first + count
        return [*gaps, range(reached, runs)] if reached < runs else gaps

    def stretches(self) -> Iterator[tuple[int, list[Outcome]]]:
        """In order, each with the number of its first run."""
        query = "SELECT first, outcomes FROM runs ORDER BY first"
        return ((first, json.loads(text)) for first, text in self._database.execute(query))


@contextlib.contextmanager
def open_journal(folder: Path, identity: str) -> Iterator[Journal]:
    """Begin one, or go on with that of the same sweep."""
    path = folder / FILE_NAME
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
            # With the lock held throughout, the log needs no shared memory, which a network
            # disk lacks.
            for pragma in "locking_mode = EXCLUSIVE", "journal_mode = WAL", "synchronous = NORMAL":
                database.execute(f"PRAGMA {pragma}")
            _claim(database, identity, folder)
            yield Journal(database)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            mend = "Wait for it, or choose another folder."
            raise InputError(f"Another sweep is running in {folder}. {mend}") from None
        mend = "Make room or allow writing, then run the same command."
        raise OutputError(f"Cannot write {path}: {error}. {mend}") from None
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path} is damaged: {error}. Choose another folder.") from None


def _claim(database: sqlite3.Connection, identity: str, folder: Path) -> None:
    database.execute("CREATE TABLE IF NOT EXISTS sweep (identity TEXT)")
    database.execute("CREATE TABLE IF NOT EXISTS runs (first INTEGER PRIMARY KEY, count, outcomes)")
    if database.execute("SELECT first FROM runs LIMIT 1").fetchone() is None:
        database.execute("REPLACE INTO sweep (rowid, identity) VALUES (1, ?)", (identity,))
    elif database.execute("SELECT identity FROM sweep").fetchone() != (identity,):
        raise InputError(
            f"{folder} holds a different sweep: its settings, its seeds or the version of newlife "
            "were not these. Choose another folder, or delete that one."
        )
