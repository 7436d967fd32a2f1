"""The plot of a sweep's summary: a panel for each measure, with error bars."""

import itertools
import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from newlife.render.plots import LINE_COLORS, new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Row = Mapping[str, Any]

_STYLES = list(itertools.product("osD", LINE_COLORS))
_MOST_TICKS = 12
_LONGEST_LABEL = 24
_WIDE_RANGE = 20
"""From this ratio of largest to least, means are drawn on a log axis."""
_LABELS = {
    "population": "final population",
    "peak_population": "peak population",
    "survival": "share surviving",
    "first_birth": "time of first birth",
    "codes": "distinct codes",
}


def sweep_figure(
    summary: Sequence[Row], varied: Sequence[str], measures: Sequence[str], has_goal: bool
) -> "Figure":
    """The longest numeric setting runs along x, and the others tell the lines apart."""
    values = {name: list(dict.fromkeys(row[name] for row in summary)) for name in varied}
    across = max(
        varied,
        key=lambda name: (len(values[name]) > 1, _are_numbers(values[name]), len(values[name])),
        default="",
    )
    others = [name for name in varied if name != across]
    lines: dict[tuple[Any, ...], list[Row]] = {}
    for row in summary:
        lines.setdefault(tuple(row[name] for name in others), []).append(row)
    shown = dict(itertools.islice(lines.items(), len(_STYLES)))

    figure, panels = new_figure(len(measures), sharex=True)
    figure.set_figheight(figure.get_figheight() + 0.8)
    places = _lay_out_x(panels[-1], across, values.get(across, [""]))
    for measure, panel in zip(measures, panels, strict=True):
        handles = [
            _draw_line(panel, places, rows, measure, style, has_goal)
            for rows, style in zip(shown.values(), _STYLES, strict=False)
        ]
        _lay_out_y(panel, measure, [row for rows in shown.values() for row in rows])
    if others:
        labels = [", ".join(map(_short, key)) for key in shown]
        title = textwrap.fill(", ".join(others), _LONGEST_LABEL)
        figure.legend(handles, labels, title=title, loc="outside right center", frameon=False)
    notes = [f"Means of {summary[0]['runs']:,} runs, with 95% intervals."]
    if has_goal and any(row["limit"] for row in summary):
        notes.append("Hollow: some runs hit the step limit.")
    if len(shown) < len(lines):
        notes.append(f"The first {len(shown)} of {len(lines):,} lines.")
    figure.suptitle(" ".join(notes), fontsize="small")
    return figure


def _are_numbers(values: Sequence[Any]) -> bool:
    return not any(isinstance(value, str) for value in values)


def _short(value: Any) -> str:
    """Users' text on one line, with nothing that Matplotlib would set as a formula."""
    text = " ".join(str(value).split()).encode(errors="replace").decode()
    if len(text) > _LONGEST_LABEL:
        text = f"{text[: _LONGEST_LABEL - 1]}\N{HORIZONTAL ELLIPSIS}"
    return text.replace("$", r"\$")


def _is_geometric(values: Sequence[float]) -> bool:
    """Whether the values are more evenly spaced on a log axis."""
    ordered = np.sort(np.array(values, float))
    if len(ordered) < 3 or ordered[0] <= 0 or ordered[-1] < 4 * ordered[0]:
        return False
    plain, logged = np.diff(ordered), np.diff(np.log(ordered))
    return bool(logged.max() / logged.sum() < plain.max() / plain.sum())


def _lay_out_x(panel: Any, name: str, values: Sequence[Any]) -> Any:
    """Returns where each value stands."""
    panel.set_xlabel(name)
    if not _are_numbers(values):
        ticks = range(0, len(values), -(-len(values) // (2 * _MOST_TICKS)))
        labels = [_short(values[tick]) for tick in ticks]
        slant = {"rotation": 30, "ha": "right"} if len("".join(labels)) > 40 else {}
        panel.set_xticks(ticks, labels, **slant)
        panel.set_xlim(-0.5, len(values) - 0.5)
        return np.arange(len(values)), False
    places = np.array(values, float)
    if _is_geometric(values):
        panel.set_xscale("log")
        if len(values) <= _MOST_TICKS:
            panel.set_xticks(places, [f"{place:g}" for place in places])
            panel.set_xticks([], minor=True)
    return places, True


def _column(rows: Sequence[Row], name: str) -> Any:
    """What is missing is NaN, which is not drawn."""
    return np.array([row[name] for row in rows], float)


def _draw_line(
    panel: Any, axis: Any, rows: Sequence[Row], measure: str, style: Any, has_goal: bool
) -> Any:
    (places, joined), (marker, color) = axis, style
    order = np.argsort(places)
    x = places[order]
    mean, low, high = (
        _column(rows, f"{measure}_{part}")[order] for part in ("mean", "low", "high")
    )
    look = {"color": color, "marker": marker, "markersize": 5}
    (line,) = panel.plot(x, mean, linestyle="-" if joined else "", linewidth=1.2, **look)
    panel.errorbar(x, mean, (mean - low, high - mean), fmt="none", color=color, capsize=3)
    cut = (_column(rows, "limit")[order] > 0) & has_goal
    panel.plot(x[cut], mean[cut], linestyle="", markerfacecolor="white", zorder=3, **look)
    return line


def _lay_out_y(panel: Any, measure: str, rows: Sequence[Row]) -> None:
    panel.set_ylabel(_LABELS.get(measure, measure))
    means = _column(rows, f"{measure}_mean")
    means = means[~np.isnan(means)]
    if measure == "survival":
        panel.set_ylim(-0.05, 1.05)
    elif len(means) and 0 < _WIDE_RANGE * means.min() <= means.max():
        panel.set_yscale("log")
    else:
        top = max(panel.get_ylim()[1] * 1.03, 1)
        panel.set_ylim(-0.03 * top, top)
