"""When to stop iterating."""

from collections.abc import Sequence

CALM_SHARE, CALM_ITERATIONS = 0.005, 2
FLICKER_SHARE, LEVEL_ITERATIONS = 0.02, 4
"""Where the text defines little, so many beliefs may keep crossing the threshold, while their number stays level."""
MOST_ITERATIONS = 30
"""A run ends here regardless."""


def has_settled(iterations: Sequence[tuple[int, int]]) -> bool:
    """From how many beliefs each iteration changed and how many it left, the latest last."""

    def changed_under(share: float, times: int) -> bool:
        latest = iterations[-times:]
        return len(latest) == times and all(changed < share * max(held, 1) for changed, held in latest)

    sizes = [held for _, held in iterations[-LEVEL_ITERATIONS:]]
    level = changed_under(FLICKER_SHARE, LEVEL_ITERATIONS) and max(sizes) - min(sizes) < CALM_SHARE * max(sizes)
    return level or changed_under(CALM_SHARE, CALM_ITERATIONS)
