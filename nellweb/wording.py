"""Numbers and lists in words, for pages and for the command line."""

from collections.abc import Sequence


def count(number: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def some(names: Sequence[str], most: int = 20, between: str = ", ") -> str:
    """The first few, and how many are left out."""
    return between.join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
