"""Verdicts and decisions from any page, and undoing them.

The response carries each claim's new standing, which htmx puts wherever the page shows that claim. It also raises the
event `answered`, on which the page's other parts refresh themselves.
"""

from collections.abc import Sequence

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST
from django_htmx.http import reswap, trigger_client_event

from kb import feedback, verdicts
from kb.browsing import lists
from kb.models import Change
from kb.models.training import Dispute, Kind, Topic
from kb.training import answers, disputes, history
from kb.training.wording import say
from learners.errors import InputError
from learners.snapshot import Claim
from nellweb.site.guard import Request, back
from nellweb.site.queries import Before
from nellweb.site.references import parse, uploaded
from nellweb.wording import count, some

DISPUTED = "Someone else said otherwise, so an admin will decide."
MOST_SHOWN = 200
"""No page shows more claims than this, so an undone batch need not send more."""


@require_POST
def judge(request: Request) -> HttpResponse:
    """A thumb's value is its claim. A button with no value judges the ticked claims."""
    true, pressed = _answer(request)
    claims = [parse(each, Claim) for each in ([pressed] if pressed else request.POST.getlist("claims"))]
    if not claims:
        raise InputError("Tick some beliefs first.")
    if pressed and (said := answers.own_verdict(claims[0], true, request.user)):
        history.withdraw([said], request.user)
        return _done(request, "Your verdict is withdrawn.", claims)
    given = [verdicts.Verdict(claim, true, request.POST.get("document", "")[:16]) for claim in claims]
    try:
        answered = answers.judge(given, request.user, channel="site", replace="replace" in request.POST)
    except verdicts.ConflictError as error:
        return offer_replacement(request, error)
    return _answered(request, answered, true, [Topic.of(claim) for claim in claims])


@require_POST
def decide(request: Request) -> HttpResponse:
    true, pressed = _answer(request)
    topic = parse(pressed, Topic)
    return _answered(request, answers.answer(topic, true, request.user, channel="site"), true, [topic])


@require_POST
def undo(request: Request, id: int) -> HttpResponse:
    topics = history.undo(get_object_or_404(Change, pk=id, kind=Change.Kind.VERDICTS), request.user)
    return _done(request, "Undone.", [topic.claim for topic in topics if topic.kind in (Kind.CLAIM, Kind.SEED)])


def log(request: Request) -> HttpResponse:
    steps = history.steps(Before(request.GET).chosen.get("after"), request.user if "mine" in request.GET else None)
    last = steps[-1].change if len(steps) == history.PAGE else None
    return render(request, "review/history.html", {"steps": steps, "page": {"next": last and last.pk}})


@require_POST
def from_table(request: Request) -> HttpResponse:
    report = feedback.apply(*uploaded(request), request.user)
    messages.success(request, f"Recorded {count(len(report.recorded), 'verdict')}. {report.repeated:,} already stood.")
    if report.problems:
        listed = "\n".join(report.problems[:10])
        messages.warning(request, f"Left out {count(len(report.problems), 'row')}:\n{listed}"[:1500])
    if report.new_names:
        messages.warning(request, f"These names are new to NELL: {some(report.new_names, between='; ')}"[:500])
    return back(request)


def disagreements(request: Request) -> HttpResponse:
    return render(request, "review/disputes.html", {"cases": disputes.cases()})


@require_POST
def settle(request: Request, id: int) -> HttpResponse:
    disputes.settle(get_object_or_404(Dispute, pk=id), "uphold" in request.POST, request.user)
    messages.success(request, "Settled.")
    return back(request)


def offer_replacement(request: Request, error: verdicts.ConflictError) -> HttpResponse:
    """A dialog that can send the same form again, this time to replace what it contradicts."""
    if not request.htmx or not all(conflict.other for conflict in error.conflicts):
        raise error
    sent = [(name, value) for name, values in request.POST.lists() for value in values]
    return reswap(render(request, "parts/conflict.html", {"conflicts": error.conflicts, "sent": sent}), "none")


def _answer(request: Request) -> tuple[bool, str]:
    if ("yes" in request.POST) == ("no" in request.POST):
        raise InputError("Say either yes or no.")
    return "yes" in request.POST, request.POST.get("yes") or request.POST.get("no", "")


def _answered(request: Request, answered: answers.Answered, true: bool, topics: Sequence[Topic]) -> HttpResponse:
    message = "That already stands."
    if answered.change:
        what = say(topics)[0] if len(topics) == 1 else count(len(topics) - answered.disputed, "belief")
        message = f"{'Approved' if true else 'Rejected'}: {what}."
        if topics[0].kind != Kind.CLAIM:
            message += " NELL follows this from the next iteration."
    if answered.disputed:
        message = f"{message} {answered.disputed:,} more went to an admin." if answered.change else DISPUTED
    return _done(request, message, [topic.claim for topic in topics if topic.kind == Kind.CLAIM], answered.change)


def _done(request: Request, message: str, claims: Sequence[Claim], change: Change | None = None) -> HttpResponse:
    if not request.htmx:
        messages.success(request, message)
        return back(request)
    context = {"beliefs": lists.find(claims[:MOST_SHOWN]).values(), "message": message, "change": change}
    return trigger_client_event(render(request, "parts/judged.html", context), "answered", {"target": "body"})
