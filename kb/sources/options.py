"""What a user may say about a source when adding it. What is left unsaid stays as it was."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from kb.models import Source
from learners.errors import InputError

MINUTE, HOUR, DAY, WEEK = 60, 3600, 86400, 604800
LONGEST_INTERVAL = 520 * WEEK
MOST_PAGES = 1_000_000
"""At a request a second, a visit to this many takes twelve days."""

_UNITS = {"seconds": 1, "secs": 1, "minutes": MINUTE, "mins": MINUTE, "hours": HOUR, "hrs": HOUR, "days": DAY}
_UNITS |= {"weeks": WEEK, "months": 30 * DAY}
_WORDS = {"never": 0, "0": 0, "hourly": HOUR, "daily": DAY, "weekly": WEEK, "monthly": 30 * DAY}


class Options(NamedTuple):
    fields: Mapping[str, str] = {}
    """Which of a record's fields is its `text`, `title` or `date`, where that is not plain."""
    every: int | None = None
    prune: bool | None = None
    crawl: bool | None = None
    scope: str | None = None
    budget: int | None = None

    @property
    def chosen_fields(self) -> dict[str, str]:
        return {role: name.strip() for role, name in self.fields.items() if name.strip()}

    def apply(self, source: Source) -> set[str]:
        """Returns the names of those that changed."""
        if self.budget is not None and not 1 <= self.budget <= MOST_PAGES:
            raise InputError(f"The budget must be from 1 to {MOST_PAGES:,} pages.")
        said = self._asdict() | {"fields": source.fields | self.chosen_fields}
        changed = {name for name, value in said.items() if value is not None and value != getattr(source, name)}
        for name in changed:
            setattr(source, name, said[name])
        source.save(update_fields=changed)
        return changed


def interval(text: str) -> int:
    """The seconds in "30m", "2 days", "hourly" and the like. "never" is 0."""
    text = text.strip().lower()
    if text in _WORDS:
        return _WORDS[text]
    if found := re.fullmatch(r"(\d{1,9}(?:\.\d+)?)?\s*([a-z]+)", text):
        unit = next((seconds for name, seconds in _UNITS.items() if name.startswith(found[2])), 0)
        if 1 <= (seconds := round(float(found[1] or 1) * unit)) <= LONGEST_INTERVAL:
            return seconds
    raise InputError(f"{text!r} is not an interval. Write it like 30m, 6h, 2d or 1w, or as never.")


def next_visit(source: Source, usual: float) -> datetime | None:
    return None if source.every == 0 else timezone.now() + timedelta(seconds=source.every or usual)
