"""Concepts: listed, found by name or id, and marked in text. An id can hold a slash, so none is part of a path."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated

from django.db.models import Exists, OuterRef
from django.http import Http404
from ninja import Field, Query, Router, Schema
from pydantic import StrictInt, StringConstraints

from kb import annotation, bulk, concepts
from kb.browsing import names
from kb.exports.records import BeliefRecord, records
from kb.models import Belief, Concept, Name
from nellweb.api.guard import VIEWER, Request
from nellweb.api.parameters import WITHOUT_NUL, Page, Paging, Text, page

router = Router(tags=["concepts"], auth=VIEWER)


class ConceptOut(Schema):
    id: str
    name: str
    sense: str = Field(description="A word that tells it from other concepts of its name.")
    mentions: int
    names: list[str]
    categories: list[str]


class Search(Schema):
    q: Text = Field(description="How one of its names starts, in any letter case.")
    limit: int = Field(20, ge=1, le=names.SCANNED)


class Passage(Schema):
    text: Annotated[str, StringConstraints(max_length=annotation.LONGEST_TEXT, pattern=WITHOUT_NUL)]
    beliefs: StrictInt = Field(10, ge=0, le=100, description="The most to give for each concept, the surest first.")


class Mark(Schema):
    start: int = Field(description="In characters (code points).")
    end: int
    text: str
    concepts: list[str] = Field(description="The id of each concept that has this name.")


class Annotation(Schema):
    marks: list[Mark]
    concepts: list[ConceptOut]
    beliefs: list[BeliefRecord]


@router.get("/concepts", response=Page[ConceptOut])
def list_concepts(request: Request, asked: Query[Paging]) -> object:
    """Every concept that has a name, in order of id."""
    return page(Concept.objects.filter(Exists(Name.objects.filter(concept=OuterRef("pk")))), ["id"], asked, _described)


@router.get("/concepts/search", response=Page[ConceptOut])
def search_concepts(request: Request, asked: Query[Search]) -> object:
    """The best matches, on one page: whole names first, and then the most mentioned."""
    ids = [match.id for match in names.search(asked.q, names.SCANNED) if match.stored][: asked.limit]
    found = concepts.by_id(ids)
    return {"items": _described(list(dict.fromkeys(found[id] for id in ids))), "next": None}


@router.get("/concept", response=ConceptOut)
def get_concept(request: Request, id: Query[Text]) -> object:
    """An id that a merge absorbed gives the concept that absorbed it."""
    if not (concept := concepts.find(id)):
        raise Http404(f"There is no concept with the id {id!r}.")
    return _described([concept])[0]


@router.post("/annotate", response=Annotation)
def annotate(request: Request, passage: Passage) -> object:
    """Mark the known concepts in a piece of text, and give what NELL holds of them. The text is not kept."""
    marks = annotation.marks(passage.text)
    ids = list(dict.fromkeys(id for mark in marks for id in mark.concepts))
    known = concepts.by_id(ids)
    return {
        "marks": [{**mark._asdict(), "text": passage.text[mark.start : mark.end]} for mark in marks],
        "concepts": _described([known[id] for id in ids]),
        "beliefs": records(annotation.beliefs_of(ids, passage.beliefs), most_quotes=0),
    }


def _described(found: Sequence[Concept]) -> list[dict[str, object]]:
    spellings: dict[str, list[str]] = defaultdict(list)
    categories: dict[str, list[str]] = defaultdict(list)
    for ids in bulk.batches(concept.id for concept in found):
        for id, text in Name.objects.filter(concept__in=ids).values_list("concept", "text"):
            spellings[id].append(text)
        held = Belief.objects.held().filter(subject__in=ids)
        for id, predicate, object in held.values_list("subject", "predicate__name", "object"):
            categories[id] += [] if object else [predicate]
    return [
        vars(each) | {"names": sorted(spellings[each.id]), "categories": sorted(categories[each.id])} for each in found
    ]
