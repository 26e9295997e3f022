"""What NELL proposes for its ontology."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from django.http import Http404
from ninja import Field, Path, Query, Router, Schema
from pydantic import BaseModel, ConfigDict, StrictBool

from kb.ontology.definition import Seed, tidy
from kb.ontology.edits import Edit
from kb.proposals import answering, drafts, offers, rounds
from kb.proposals.offers import Offer, Status
from kb.proposals.records import ProposalRecord, records
from learners.errors import InputError
from nellweb.api.guard import TRAINER, Request, user_of
from nellweb.api.parameters import Text

router = Router(tags=["proposals"], auth=TRAINER)

Names = Annotated[list[Text], Field(max_length=1000)]


class Wanted(Schema):
    status: Literal["open", "accepted", "rejected"] = "open"
    kind: Literal["category", "relation", "constraint"] | None = None


class Proposals(BaseModel):
    items: list[ProposalRecord]
    proposing: bool = Field(description="Whether a new round is under way, which will replace the open ones.")


class Amendments(BaseModel):
    """The keys of an ontology file. One that is left out stays as it was proposed."""

    model_config = ConfigDict(extra="forbid")

    name: Text = ""
    seeds: Annotated[list[Text | Annotated[list[Text], Field(min_length=2, max_length=2)]], Field(max_length=1000)] = []
    parents: Names = []
    overlaps: Names = []
    names: Names = []
    domain: Text = ""
    range: Text = ""
    phrase: Text = ""
    functional: StrictBool = False
    inverse_functional: StrictBool = False
    symmetric: StrictBool = False
    antisymmetric: StrictBool = False
    irreflexive: StrictBool = False


class Answered(Schema):
    batch: int | None = Field(description="What to delete under /verdicts, to undo it. Null if nothing was new.")


@router.get("/proposals", response=Proposals)
def list_proposals(request: Request, asked: Query[Wanted]) -> object:
    """The best first. There are about 90 open ones at most."""
    return _listed(
        [each for each in offers.every() if each.status == asked.status and asked.kind in (None, each.found.kind)]
    )


@router.post("/proposals", response=Proposals)
def make_proposals(request: Request) -> object:
    """Begin a new round, if anything has changed since the last. Ask again until `proposing` is false."""
    if not rounds.up_to_date():
        rounds.start()
    return _listed(offers.waiting())


@router.get("/proposals/{key}", response=ProposalRecord)
def get_proposal(request: Request, key: Path[Text]) -> object:
    return records([_offer(key)])[0]


@router.post("/proposals/{key}/accept", response=Answered)
def accept_proposal(request: Request, key: Path[Text], changes: Amendments | None = None) -> object:
    """Add it to the ontology, with any changes. It is learned from the next iteration."""
    offer, changed = _offer(key), changes.model_dump(exclude_unset=True) if changes else {}
    edit = _edited(offer, changed) if changed and offer.status != Status.ACCEPTED else None
    change = answering.accept(offer, user_of(request), edit)
    return {"batch": change and change.sequence}


@router.post("/proposals/{key}/reject", response=Answered)
def reject_proposal(request: Request, key: Path[Text]) -> object:
    """It is never proposed again."""
    change = answering.reject(_offer(key), user_of(request))
    return {"batch": change and change.sequence}


def _listed(listed: list[Offer]) -> dict[str, object]:
    return {"items": records(listed), "proposing": rounds.under_way() is not None}


def _offer(key: str) -> Offer:
    if offer := offers.by_key(key):
        return offer
    raise Http404("There is no such proposal. A later round may have replaced it.")


def _edited(offer: Offer, changed: dict[str, Any]) -> Edit:
    if not offer.found.declaration:
        raise InputError("A constraint is accepted as it is.")
    edit, seeds = drafts.draft(offer.found), changed.pop("seeds", None)
    if foreign := [key for key in changed if not hasattr(edit.declaration, key)]:
        raise InputError(f"A {offer.found.kind} has no “{foreign[0]}”.")
    keys: dict[str, Any] = {key: tuple(value) if isinstance(value, list) else value for key, value in changed.items()}
    declared = replace(edit.declaration, **keys)
    if seeds is None:
        return Edit("", declared, [seed._replace(predicate=declared.name) for seed in edit.added])
    pairs = ((seed, "") if isinstance(seed, str) else seed for seed in seeds)
    return Edit("", declared, [Seed(declared.name, tidy(subject), tidy(object)) for subject, object in pairs])
