"""Measurements on disk, and their tables and plots with confidence intervals."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

from matplotlib.figure import Figure
from scipy import stats


class Point(NamedTuple):
    """One repeat of one system at one level of noise."""

    panel: str
    line: str
    level: float
    value: float


Panels = dict[str, dict[str, dict[float, list[float]]]]


def store(path: Path, points: Iterable[Point]) -> None:
    path.write_text(json.dumps(list(points)), encoding="utf-8")


def gather(paths: Iterable[Path]) -> Panels:
    panels: Panels = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for path in paths:
        for panel, line, level, value in json.loads(path.read_text(encoding="utf-8")):
            panels[panel][line][level].append(value)
    return panels


def interval(values: Sequence[float]) -> tuple[float, float]:
    """The mean, and half the width of its 95% interval by Student's t."""
    return fmean(values), stats.t.ppf(0.975, len(values) - 1) * stdev(values) / len(values) ** 0.5


def table(panels: Panels) -> str:
    levels = sorted({level for lines in panels.values() for curve in lines.values() for level in curve})
    rows = [["Measure", "System", *(f"{level:.0%}" for level in levels)], ["---"] * (2 + len(levels))]
    for panel, lines in panels.items():
        for at, (line, curve) in enumerate(lines.items()):
            cells = ["{:.2f} ± {:.2f}".format(*interval(curve[level])) if level in curve else "" for level in levels]
            rows.append(["" if at else panel, line, *cells])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def plot(panels: Panels, path: Path, columns: int = 3) -> None:
    rows = -(-len(panels) // columns)
    figure = Figure((3.6 * columns, 2.7 * rows + 0.7), layout="constrained")
    names = list(dict.fromkeys(line for lines in panels.values() for line in lines))
    handles = {}
    for at, (panel, lines) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(rows, columns, at, xlabel="Letters mistyped, %")
        axes.set_title(panel, fontsize=10)
        axes.grid(alpha=0.3)
        for line, curve in lines.items():
            percents = [100 * level for level in curve]
            means, reaches = zip(*map(interval, curve.values()), strict=True)
            style = names.index(line)
            (handles[line],) = axes.plot(percents, means, color=f"C{style}", marker="os^vDPX*<>"[style % 10], ms=4)
            low, high = ([mean + side * reach for mean, reach in zip(means, reaches, strict=True)] for side in (-1, 1))
            axes.fill_between(percents, low, high, color=f"C{style}", alpha=0.12, linewidth=0)
    figure.legend(handles.values(), handles.keys(), loc="outside lower center", ncols=5, frameon=False)
    figure.savefig(path, dpi=90)
