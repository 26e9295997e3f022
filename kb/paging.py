"""Lists in pages. Each starts after the last row of the one before, so the last costs as little as the first."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet

Key = tuple[str | int | float | None, ...]
"""A row's values in the columns of its list's order."""


class Slice(NamedTuple):
    rows: list[Any]
    last: Key | None
    """Where the next page starts, if there is one."""


def after(
    rows: QuerySet[Any],
    order: Sequence[str],
    key: Key | None,
    size: int,
    columns: Sequence[str] = (),
    among: Sequence[int] = (),
) -> Slice:
    """Models or, with `columns`, tuples. `order` tells any two rows apart, and should be that of an index.

    One condition with ORs in it would make the database walk past every tie, and half a million beliefs can have a
    confidence of 1. So we ask for the ties first, then for what follows, and each question is one range of the index.
    `among` are the wanted values of the first column, which ascends. The database seeks each, and passes over the rest.
    """
    names = [each.lstrip("-") for each in order]
    rows = rows.order_by(*order)
    ranges: list[dict[str, object]] = [{}]
    if key:
        ranges = [
            dict(zip(names[:at], key, strict=False))
            | {f"{names[at]}__{'lt' if order[at][0] == '-' else 'gt'}": key[at]}
            for at in reversed(range(len(order)))
            if key[at] is not None
        ]
    if among:
        passed = int(key[0] or 0) if key else 0
        ranges = [
            *(ranges[:-1] if passed in among else []),
            {f"{names[0]}__in": [each for each in among if each > passed]},
        ]
    found: list[Any] = []
    for conditions in ranges:
        part = rows.filter(**conditions)[: size + 1 - len(found)]
        if columns:  # Joined after the limit, or PostgreSQL may merge with the other table from its first row.
            part = rows.model._base_manager.filter(pk__in=part).order_by(*order).values_list(*columns, *names)
        found += part
        if len(found) > size:
            break
    last = None
    if found[size:]:
        last = tuple(found[size - 1][len(columns) :] if columns else (getattr(found[size - 1], name) for name in names))
    return Slice([row[: len(columns)] if columns else row for row in found[:size]], last)
