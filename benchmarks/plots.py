"""Estimated against true error rates, as an SVG for the docs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import matplotlib as mpl
from matplotlib.figure import Figure


class Point(NamedTuple):
    reader: str
    true: float
    estimated: float


def plot_errors(panels: Mapping[str, Sequence[Point]], path: Path) -> None:
    """One square panel for each title, and a colour for each reader. A perfect estimate lies on the diagonal."""
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "nell", "font.size": 9}):
        figure = Figure(figsize=(4 * len(panels), 4.1), layout="constrained")
        for axes, (title, points) in zip(
            figure.subplots(1, len(panels), squeeze=False)[0], panels.items(), strict=True
        ):
            top = 1.06 * max(max(point.true, point.estimated) for point in points)
            axes.plot([0, top], [0, top], color="0.7", linewidth=1, zorder=0)
            for number, reader in enumerate(dict.fromkeys(point.reader for point in points)):
                _, true, estimated = zip(*(point for point in points if point.reader == reader), strict=True)
                axes.scatter(true, estimated, s=18, marker="os^"[number // 10 % 3], linewidths=0, label=reader)
            gap = sum(abs(point.true - point.estimated) for point in points) / len(points)
            axes.set(xlim=(0, top), ylim=(0, top), xlabel="true error", ylabel="estimated error", aspect="equal")
            axes.set_title(f"{title}: off by {gap:.4f} on average")
            axes.spines[["top", "right"]].set_visible(False)
            axes.legend(frameon=False, fontsize=7, loc="upper left", handletextpad=0)
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path, metadata={"Date": None, "Creator": None} if path.suffix == ".svg" else None)
