"""A figure, and the arithmetic on rounds that all groups of figures use."""

from dataclasses import dataclass
from statistics import median

from .workshop import Rounds


@dataclass
class Figure:
    what: str
    measured: str
    beside: str = ""
    ratio: float | None = None


def middle(rounds: Rounds, key: str) -> float:
    return median(result[key] for result in rounds)


def ratio(ours: Rounds, key: str, theirs: Rounds, their_key: str | None = None) -> float:
    """The median of the ratios within each round, so that a slow spell hits both sides."""
    return median(a[key] / b[their_key or key] for a, b in zip(ours, theirs))


def digits(value: float) -> str:
    """About three of them, and never an exponent."""
    return f"{value:.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def duration(ns: float) -> str:
    for unit, size in ("s", 1e9), ("ms", 1e6), ("µs", 1e3):
        if ns >= size:
            return f"{digits(ns / size)} {unit}"
    return f"{digits(ns)} ns"
