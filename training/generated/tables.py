"""Figures and Markdown tables for the model card."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def flagged_of(flags: Sequence[bool]) -> str:
    return f"{np.mean(flags):.1%} of {len(flags)}" if flags else ""


def balanced_f1(flags: NDArray[np.bool_], machine: NDArray[np.bool_]) -> float:
    """F1 as it would be with as many human texts as machine ones."""
    caught, false_alarms = flags[machine].mean(), flags[~machine].mean()
    return float(2 * caught / (1 + caught + false_alarms))
