"""Line charts over the iterations, as positions in percent for `parts/chart.html` to draw."""

from collections.abc import Iterable
from math import ceil, floor, log10
from typing import NamedTuple

SHOWN_ITERATIONS = 60


class Mark(NamedTuple):
    x: float
    y: float
    label: str


class Chart(NamedTuple):
    points: list[Mark]
    levels: list[Mark]
    ticks: list[Mark]
    summary: str

    @property
    def line(self) -> str:
        return " ".join(f"{point.x},{point.y}" for point in self.points)


def counts(series: Iterable[tuple[int, float | None]]) -> Chart | None:
    if not (values := _known(series)):
        return None
    half = max(max(values.values()) / 2, 1)
    unit = 10 ** floor(log10(half))
    return _chart(values, 0, 2 * ceil(half / unit) * unit, "{:,.0f}")


def shares(series: Iterable[tuple[int, float | None]]) -> Chart | None:
    if not (values := _known(series)):
        return None
    return _chart(values, min(floor(min(values.values()) * 10) / 10, 0.8), 1, "{:.0%}")


def _known(series: Iterable[tuple[int, float | None]]) -> dict[int, float]:
    return dict(sorted((number, value) for number, value in series if value is not None))


def _chart(values: dict[int, float], low: float, high: float, form: str) -> Chart:
    numbers = list(values)
    first, last = numbers[0], numbers[-1]

    def mark(number: int, value: float, label: str) -> Mark:
        x = (number - first) / (last - first) if last > first else 0.5
        return Mark(round(100 * x, 2), round(100 * (high - value) / (high - low), 2), label)

    return Chart(
        [mark(number, value, f"Iteration {number}: {form.format(value)}") for number, value in values.items()],
        [mark(first, level, form.format(level)) for level in (low, (low + high) / 2, high)],
        [mark(number, low, str(number)) for number in numbers[:: -ceil(len(numbers) / 8)]],
        f"From {form.format(values[first])} in iteration {first} to {form.format(values[last])} in iteration {last}",
    )
