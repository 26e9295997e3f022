"""What callers send, bounded so that any database can take it, and the cursors that they send back."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Generic, TypeVar

import msgspec
from django.core.signing import BadSignature, Signer
from django.db.models import QuerySet
from django.http import Http404
from ninja import Field, Schema
from pydantic import BaseModel, StringConstraints

from kb import paging
from kb.imports.records import LONGEST_ID
from kb.models import Predicate
from kb.ontology.definition import did_you_mean
from learners.errors import InputError

T = TypeVar("T")

WITHOUT_NUL = r"^[^\x00]*$"
Text = Annotated[str, StringConstraints(max_length=LONGEST_ID, pattern=WITHOUT_NUL)]
Number = Annotated[int, Field(ge=0, lt=1 << 31)]


class Paging(Schema):
    limit: int = Field(100, ge=1, le=1000)
    cursor: str = Field("", description="The `next` of the page before.")


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: str | None = Field(description="The `cursor` of the next page. Null on the last.")


def page(
    rows: QuerySet[Any],
    order: Sequence[str],
    asked: Paging,
    shown: Callable[[list[Any]], Sequence[object]] = list,
    columns: Sequence[str] = (),
    among: Sequence[int] = (),
) -> dict[str, object]:
    """`shown` turns a page of rows into its items."""
    purpose = f"{rows.model.__name__} {' '.join(order)}"
    key = opened(asked.cursor, paging.Key, purpose) if asked.cursor else None
    found, last = paging.after(rows, order, key, asked.limit, columns, among)
    return {"items": shown(found), "next": last and sealed(last, purpose)}


def sealed(position: object, purpose: str) -> str:
    """A cursor is signed, so what comes back has the types and the length that its list expects."""
    return Signer(salt=purpose, sep=".").sign(urlsafe_b64encode(msgspec.json.encode(position)).decode().rstrip("="))


def opened(cursor: str, kind: type[T], purpose: str) -> T:
    try:
        return msgspec.json.decode(urlsafe_b64decode(Signer(salt=purpose, sep=".").unsign(cursor) + "=="), type=kind)
    except BadSignature:
        raise InputError("The cursor is not one that this list gave. Leave it out to start again.") from None


def predicate_named(name: str) -> Predicate:
    if found := Predicate.objects.live().filter(name=name).first():
        return found
    hint = did_you_mean(name, Predicate.objects.live().values_list("name", flat=True))
    raise Http404(f"The ontology has no predicate {name!r}.{hint}")
