"""Holding Ctrl-C back until a universe is at a whole step."""

import signal
import threading
from typing import Self


class HeldInterrupt:
    """Within the block, a first Ctrl-C only sets `pressed`. A second one is raised as usual."""

    def __init__(self) -> None:
        self.pressed = False
        self._holding = False

    def __enter__(self) -> Self:
        # A program that has its own handler keeps it.
        self._holding = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )
        if self._holding:
            signal.signal(signal.SIGINT, self._note)
        return self

    def __exit__(self, *exception: object) -> None:
        if self._holding:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    def _note(self, *_: object) -> None:
        if self.pressed:
            raise KeyboardInterrupt
        self.pressed = True
