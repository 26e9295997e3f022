"""Beliefs: listed, explained one at a time, and downloaded."""

from datetime import datetime
from functools import partial
from typing import Literal

from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header
from ninja import Field, Query, Router, Schema

from kb import changes, evidence, exports
from kb.browsing import explanations
from kb.exports.records import EXPLAINED_COLUMNS, BeliefRecord, Reference, records, records_of
from learners.snapshot import Claim
from nellweb.api.guard import VIEWER, Request
from nellweb.api.parameters import Number, Page, Paging, Text, page

router = Router(tags=["beliefs"], auth=VIEWER)

MOST_QUOTES = 100
MOST_HISTORY = 100
Statuses = Literal["seed", "approved", "believed", "candidate", "rejected", "all"]


class Filters(Schema):
    predicate: list[Text] = Field([], max_length=1000)
    status: list[Statuses] = Field([], description="By default seed, approved and believed.")
    concept: Text = Field("", description="The id of the subject or of the object.")
    min_confidence: float = Field(0, ge=0, le=1)
    max_confidence: float = Field(1, ge=0, le=1)
    iteration: Number | None = Field(None, description="The one that promoted it.")

    def chosen(self) -> exports.Filters:
        return exports.Filters(self.concept, self.min_confidence, self.max_confidence, self.iteration)


class Listing(Filters, Paging):
    order: Literal["confidence", "claim"] = Field(
        "confidence", description="By predicate, the surest first; or by ids, which no iteration reorders."
    )
    evidence: int = Field(1, ge=0, le=MOST_QUOTES, description="How many sentences each belief brings.")


class Download(Filters):
    format: Literal[tuple(exports.FORMATS)] = "tsv"  # type: ignore[valid-type]


class Claimed(Schema):
    predicate: Text
    subject_id: Text
    object_id: Text = ""


class Turn(Schema):
    before: str
    after: str
    confidence: float
    iteration: int = Field(alias="change.iteration")
    at: datetime = Field(alias="change.at")


class Explained(Schema):
    belief: BeliefRecord
    sentence: str
    why_not: str = Field(description="Why NELL does not hold it. Empty if it does.")
    rivals: list[Reference]
    leans_on: list[Reference]
    history: list[Turn]


@router.get("/beliefs", response=Page[BeliefRecord])
def list_beliefs(request: Request, asked: Query[Listing]) -> dict[str, object]:
    """Beliefs with their evidence. Filters of different names must all hold."""
    shown, statuses = partial(records, most_quotes=asked.evidence), exports.statuses_of(asked.status)
    by_status = len(statuses) > 1 and statuses != exports.statuses_of(())
    surest = ("predicate_id", *["status"] * by_status, "-confidence", "id")  # Each order is an index's.
    if asked.order == "claim" or asked.concept or exports.few_promoted(asked.chosen().iteration):
        beliefs = exports.select(asked.status, asked.predicate, asked.chosen())
        return page(beliefs, changes.CLAIM_ORDER if asked.order == "claim" else surest, asked, shown, EXPLAINED_COLUMNS)
    beliefs = exports.select(asked.status, (), asked.chosen())
    return page(beliefs, surest, asked, shown, EXPLAINED_COLUMNS, exports.predicate_ids(asked.predicate))


@router.get("/belief", response=Explained)
def get_belief(request: Request, asked: Query[Claimed]) -> object:
    """Why NELL holds a claim, or why it does not. A claim that no reader proposed has an empty status."""
    if not (belief := explanations.belief_of(Claim(asked.predicate, asked.subject_id, asked.object_id))):
        raise Http404("NELL knows no such predicate or concept, or the predicate takes another number of concepts.")
    why = explanations.explain(belief, 0)
    return {
        "belief": records_of([belief])[0],
        "sentence": belief.sentence,
        "why_not": why.why_not,
        "rivals": [Reference.of(each.claim) for each in why.rivals],
        "leans_on": [Reference.of(each.claim) for each in why.teachers],
        "history": evidence.history(belief.claim)[:MOST_HISTORY],
    }


_FILE = {"schema": {"type": "string", "format": "binary"}}
_FILES = {format.content_type.partition(";")[0]: _FILE for format in exports.FORMATS.values()}


@router.get("/export", openapi_extra={"responses": {200: {"content": _FILES}}})
def export(request: Request, asked: Query[Download]) -> StreamingHttpResponse:
    """The same file as `nell export` writes: streamed, and all from one moment."""
    chunks = exports.export(asked.format, asked.status, asked.predicate, asked.chosen())
    headers = {"Content-Disposition": str(content_disposition_header(True, f"beliefs.{asked.format}"))}
    return StreamingHttpResponse(chunks, content_type=exports.FORMATS[asked.format].content_type, headers=headers)
