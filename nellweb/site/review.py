"""One question at a time, from the queue or from an audit, and the claims that only an exclusion blocks."""

from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from kb import verdicts
from kb.models import Change, Predicate
from kb.models.training import Question, Topic
from kb.training import answers, audits, cards, history, overlaps, questions
from learners.errors import InputError
from nellweb.site.guard import Request
from nellweb.site.references import parse
from nellweb.site.verdicts import DISPUTED, offer_replacement


def queue(request: Request) -> HttpResponse:
    return _session(request, Question.Lane.QUEUE)


def audit(request: Request) -> HttpResponse:
    return _session(request, Question.Lane.AUDIT)


def audit_results(request: Request) -> HttpResponse:
    return render(request, "review/audits.html", {"audits": audits.results(list(Predicate.objects.live()))})


def blocked(request: Request) -> HttpResponse:
    return render(request, "review/blocked.html", {"blockages": overlaps.blockages()})


def _session(request: Request, lane: str) -> HttpResponse:
    predicate = request.GET.get("predicate", "")
    try:
        with transaction.atomic():  # As one write, the answer and the next question wait for a job only once.
            undone, message = _act(request, lane) if request.method == "POST" else (None, "")
            question = undone and questions.again(request.user, lane, undone)
            question = question or questions.next_for(request.user, lane, predicate)
    except verdicts.ConflictError as error:
        return offer_replacement(request, error)
    if request.method == "POST" and not request.htmx:
        return redirect(request.get_full_path())
    context = {
        "auditing": lane == Question.Lane.AUDIT,
        "only": predicate,
        "card": question and cards.card(question),
        "recent": history.recent(request.user, lane),
        "message": message,
    }
    if context["auditing"] and question:
        context["audit"] = audits.results(list(Predicate.objects.live().filter(name=question.predicate)))
    return render(request, "review/session.html#swap" if request.htmx else "review/session.html", context)


def _act(request: Request, lane: str) -> tuple[Topic | None, str]:
    """Returns the topic to ask again, after an undo, and anything that the trainer should be told."""
    sent, user = request.POST, request.user
    if "undo" in sent:
        return history.undo(get_object_or_404(Change, pk=parse(sent["undo"], int)), user)[0], ""
    if "unskip" in sent:
        skipped = parse(sent["unskip"], Topic) if sent["unskip"] else None
        questions.unskip(user, skipped and [skipped])
        return skipped, ""
    topic, action = parse(sent.get("topic", ""), Topic), sent.get("action")
    if action == "skip":
        questions.skip(user, topic)
        return None, ""
    if action not in ("yes", "no"):
        raise InputError("Say yes, no or skip.")
    answered = answers.answer(
        topic,
        action == "yes",
        user,
        channel=lane,
        document=sent.get("document", "")[:16],
        instead=sent.get("instead", "") if lane == Question.Lane.QUEUE else "",
        replace="replace" in sent,
    )
    if answered.disputed and not answered.change:
        questions.skip(user, topic)
    return None, DISPUTED if answered.disputed else ""
