"""Verdicts and the review queue, under the site's rules: contradicting someone else's word opens a dispute."""

from datetime import datetime
from typing import Literal

from django.shortcuts import get_object_or_404
from ninja import Field, Path, Query, Router, Schema
from ninja.errors import HttpError
from pydantic import StrictBool

from kb.browsing import lists
from kb.browsing.explanations import belief_of
from kb.exports.records import BeliefRecord, Reference, records_of
from kb.models import Change, Label
from kb.models.training import Kind, Question
from kb.training import answers, cards, history, questions
from kb.training.wording import say
from kb.verdicts import Verdict
from learners.snapshot import Claim
from nellweb.api.guard import TRAINER, Request, user_of
from nellweb.api.parameters import Number, Page, Paging, Text, page, predicate_named

router = Router(tags=["training"], auth=TRAINER)

CHANNEL = "api"


class VerdictIn(Schema):
    predicate: Text
    subject_id: Text
    object_id: Text | None = None
    verdict: Literal["yes", "no"]


class Batch(Schema):
    verdicts: list[VerdictIn] = Field(min_length=1, max_length=1000)
    replace: StrictBool = Field(False, description="Replace the seeds and verdicts that these contradict.")


class Recorded(Schema):
    batch: int | None = Field(description="What to delete, to undo it. Null if nothing was new.")
    disputed: int = Field(description="How many contradict another person's, and wait for an admin.")


class VerdictOut(Schema):
    batch: int = Field(alias="batch.sequence")
    predicate: str = Field(alias="predicate.name")
    subject: str = Field(alias="subject_name")
    object: str | None
    subject_id: str
    object_id: str | None
    verdict: Literal["yes", "no"]
    standing: bool = Field(description="False once it has been undone or replaced.")
    user: str | None
    channel: str
    at: datetime = Field(alias="batch.at")

    @staticmethod
    def resolve_object(label: Label) -> str | None:
        return label.object_name or None

    @staticmethod
    def resolve_verdict(label: Label) -> str:
        return "yes" if label.true else "no"

    @staticmethod
    def resolve_standing(label: Label) -> bool:
        return label.withdrawn_id is None

    @staticmethod
    def resolve_user(label: Label) -> str | None:
        return label.batch.user.username if label.batch.user else None


class Undone(Schema):
    undone: int


class Waiting(Paging):
    limit: int = Field(20, ge=1, le=100)
    predicate: Text = ""


class QuestionOut(Schema):
    key: str
    kind: str = Field(description="claim, seed, pattern, rule, merge, senses, overlap or proposal.")
    predicate: str
    sentence: str = Field(description="What is asked, as a statement to confirm or deny.")
    reason: str
    belief: BeliefRecord | None = Field(description="For a claim or a seed.")
    examples: list[Reference]


class Answer(Schema):
    verdict: Literal["yes", "no"]
    replace: StrictBool = False


@router.post("/verdicts", response=Recorded)
def give_verdicts(request: Request, batch: Batch) -> object:
    """They show at once, and no iteration overturns them. If one cannot be recorded, none is."""
    given = [
        Verdict(Claim(each.predicate, each.subject_id, each.object_id or ""), each.verdict == "yes")
        for each in batch.verdicts
    ]
    return _recorded(answers.judge(given, user_of(request), channel=CHANNEL, replace=batch.replace))


@router.get("/verdicts", response=Page[VerdictOut])
def list_verdicts(request: Request, asked: Query[Paging]) -> object:
    """The log, the latest first."""
    return page(Label.objects.verdicts().select_related("predicate", "batch__user"), ["-id"], asked)


@router.delete("/verdicts/{batch}", response=Undone)
def undo_verdicts(request: Request, batch: Path[Number]) -> object:
    """Take back a batch, and restore what it replaced. Only an admin can undo someone else's."""
    change = get_object_or_404(Change, sequence=batch, kind=Change.Kind.VERDICTS)
    if not answers.may_overrule(user_of(request), change):
        raise HttpError(403, "Only an admin can undo what someone else said.")
    return {"undone": len(history.undo(change, user_of(request)))}


@router.get("/review", response=Page[QuestionOut])
def list_questions(request: Request, asked: Query[Waiting]) -> object:
    """The open questions, those whose answers would teach most first. A page is short by those just answered."""
    waiting = Question.objects.filter(lane=Question.Lane.QUEUE, closed=False)
    waiting = waiting.filter(predicate=predicate_named(asked.predicate).name) if asked.predicate else waiting
    return page(waiting, ["-worth", "id"], asked, lambda rows: _asked(questions.open_among(rows)))


@router.post("/review/{key}", response=Recorded)
def answer_question(request: Request, key: Path[Text], answer: Answer) -> object:
    if not (question := Question.objects.filter(key=key).first()):
        raise HttpError(404, "There is no such question. An iteration may have replaced it.")
    true = answer.verdict == "yes"
    return _recorded(answers.answer(question.topic, true, user_of(request), channel=CHANNEL, replace=answer.replace))


def _recorded(answered: answers.Answered) -> dict[str, object]:
    return {"batch": answered.change and answered.change.sequence, "disputed": answered.disputed}


def _asked(asked: list[Question]) -> list[dict[str, object]]:
    """A page's beliefs are fetched together, so that each shard is read once."""
    claims = [each.topic.claim if each.topic.kind in (Kind.CLAIM, Kind.SEED) else None for each in asked]
    found = lists.find(filter(None, claims))
    beliefs = {claim: belief for claim in filter(None, claims) if (belief := found.get(claim) or belief_of(claim))}
    shown = dict(zip(beliefs, records_of(beliefs.values(), cards.QUOTES), strict=True))
    return [
        {
            "key": question.key,
            "kind": question.topic.kind,
            "predicate": question.predicate,
            "sentence": beliefs[claim].sentence if claim in beliefs else sentence,
            "reason": question.reason,
            "belief": claim and shown.get(claim),
            "examples": [Reference.of(each) for each in question.examples],
        }
        for question, claim, sentence in zip(asked, claims, say([each.topic for each in asked]), strict=True)
    ]
