"""Classifying a Life figure on a thread of its own, so that the viewer goes on."""

import logging
import threading
from collections.abc import Callable
from typing import Any

from newlife.api.figures import classify
from newlife.api.life import Life
from newlife.core.errors import InputError, NewLifeError
from newlife.figures.naming import common_name
from newlife.figures.settling import check_plane, check_population
from newlife.viewer.timeline import AnyUniverse

_MOST_OBJECTS = 8


def identify(
    universe: AnyUniverse, cancelled: threading.Event, report: Callable[[dict[str, Any]], None]
) -> None:
    if not isinstance(universe, Life):
        raise InputError("Only Life has figures. Open a Life pattern.")
    check_plane(universe.engine.rule)
    check_population(universe.population)
    # A copy could share HashLife's store, which is not safe across threads. The cells are.
    cells, time = universe.cells, universe.time
    settings = {"rule": universe.rule, "max_generations": universe.settings.max_generations}

    def work() -> None:
        try:
            figure = classify(Life(cells=cells, **settings), cancelled=cancelled.is_set)
            objects = list((figure.objects or {}).items())[:_MOST_OBJECTS]
            answer = {
                "label": figure.label,
                "facts": str(figure).removeprefix(f"{figure.label}, "),
                "evidence": figure.evidence,
                "objects": [(common_name(code, figure.rule) or code, n) for code, n in objects],
            }
        except Exception as error:
            if not isinstance(error, NewLifeError):
                logging.getLogger(__name__).exception("Identify failed")
            answer = {"label": "failed", "facts": str(error), "evidence": "", "objects": []}
        if not cancelled.is_set():
            report({"type": "figure", "time": str(time), **answer})

    threading.Thread(target=work, name="newlife-identify", daemon=True).start()
