"""When to stop iterating."""

from collections.abc import Sequence

CALM_SHARE, CALM_ITERATIONS = 0.005, 2
MOST_ITERATIONS = 30
"""Some beliefs can trade places for ever, so a run ends here regardless."""


def has_settled(iterations: Sequence[tuple[int, int]]) -> bool:
    """From how many beliefs each iteration changed and how many it left, the latest last."""
    latest = iterations[-CALM_ITERATIONS:]
    return len(latest) == CALM_ITERATIONS and all(changed < CALM_SHARE * max(held, 1) for changed, held in latest)
