"""What is new: every change, for a mirror, and the facts learned lately, for a feed reader."""

import re
from contextlib import suppress
from html import escape

from django.http import HttpResponse
from django.utils.feedgenerator import Atom1Feed
from ninja import Field, Query, Router, Schema

from kb import changes, evidence, rdf
from kb.models import Belief, Iteration
from learners.errors import InputError
from nellweb.api.guard import VIEWER, Request
from nellweb.api.parameters import Text, opened, predicate_named, sealed
from nellweb.site.references import claim_url

router = Router(tags=["feeds"], auth=VIEWER)

ENTRIES = 100
ATOM = "application/atom+xml"


class Since(Schema):
    cursor: str = Field("", description="From the last answer. Leave it out for a new mirror, or send `now`.")
    limit: int = Field(1000, ge=1, le=10_000)


class Following(Schema):
    predicate: Text = ""


class Changes(Schema):
    items: list[changes.Update]
    cursor: str = Field(description="Keep it with the mirror, and send it next time.")
    reset: bool = Field(description="Empty the mirror before applying the items.")
    more: bool = Field(description="Ask again at once. When this is false, the mirror is exact.")


@router.get("/changes", response=Changes)
def list_changes(request: Request, asked: Query[Since]) -> object:
    """Everything since the cursor, in order, retractions included. With no cursor, it starts with all NELL holds."""
    position = changes.now() if asked.cursor == "now" else None
    with suppress(InputError):  # Another install's cursor, as after a move to a new server, starts a new mirror.
        position = position or opened(asked.cursor, changes.Position, "changes")
    feed = changes.since(position, asked.limit)
    return {"items": feed.updates, "cursor": sealed(feed.position, "changes"), "reset": feed.reset, "more": feed.more}


@router.get("/feed.atom", openapi_extra={"responses": {200: {"content": {ATOM: {"schema": {"type": "string"}}}}}})
def atom_feed(request: Request, asked: Query[Following]) -> HttpResponse:
    """The facts that NELL has come to believe most lately. A feed reader can send the token as its password."""
    lately, predicate = Belief.objects.lately().named(), asked.predicate
    beliefs = list((lately.filter(predicate=predicate_named(predicate)) if predicate else lately)[:ENTRIES])
    times = dict(
        Iteration.objects.filter(pk__in={each.promoted or 0 for each in beliefs}).values_list("pk", "finished")
    )
    title, address = f"NELL has learned{predicate and ': '}{predicate}", request.build_absolute_uri()
    feed = Atom1Feed(
        title, request.build_absolute_uri("/"), "", author_name="NELL", feed_url=address, feed_guid=address
    )
    for belief, quotes in zip(beliefs, evidence.quotes(beliefs, 1), strict=True):
        cited = "".join(
            f"<blockquote>{escape(each.text)} <cite>{escape(each.title)}</cite></blockquote>" for each in quotes
        )
        feed.add_item(
            _for_xml(belief.sentence),
            request.build_absolute_uri(claim_url(belief.claim)),
            _for_xml(f"<p>Confidence {belief.confidence:.2f}, since iteration {belief.promoted}.</p>{cited}"),
            unique_id=rdf.belief_iri(*belief.claim),
            pubdate=times.get(belief.promoted or 0),
            updateddate=times.get(belief.promoted or 0),
            categories=[belief.predicate.name],
        )
    return HttpResponse(feed.writeString("utf-8"), content_type=feed.content_type)


def _for_xml(text: str) -> str:
    return re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", text)
