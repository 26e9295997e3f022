"""What NELL is doing, how it has grown, and what it learned lately. Each part asks again every few seconds."""

from collections.abc import Callable
from typing import Any
from zlib import crc32

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from kb import overview
from kb.browsing import lists
from kb.learning import runs
from kb.models import Iteration, Predicate, Progress, Run, State
from kb.proposals import offers
from learners.errors import InputError
from learners.outcome import Stage
from nellweb.site import charts
from nellweb.site.guard import Request, back

LATELY = 10
LARGEST = 8
CONTROLS: dict[str, Callable[[], object]] = {
    "run": runs.start,
    "pause": runs.pause,
    "resume": runs.resume,
    "cancel": runs.cancel,
}


def home(request: Request) -> HttpResponse:
    state = State.get()
    part, seen = request.GET.get("part"), request.GET.get("seen")
    if part == "activity":
        context = _activity(state)
        return _unchanged() if seen == context["shown"] else render(request, "home.html#activity", context)
    if part == "knowledge":
        current = seen == _version(state)
        return _unchanged() if current else render(request, "home.html#knowledge", _knowledge(state))
    return render(request, "home.html", _activity(state) | _knowledge(state))


@require_POST
def control(request: Request) -> HttpResponse:
    if not (action := CONTROLS.get(request.POST.get("action", ""))):
        raise InputError(f"Choose from: {', '.join(CONTROLS)}.")
    action()
    return render(request, "home.html#activity", _activity(State.get())) if request.htmx else back(request)


def _version(state: State) -> str:
    return f"{state.sequence}.{state.last_proposed}"


def _unchanged() -> HttpResponse:
    """Then htmx leaves the part alone, and no button is replaced in the middle of a click."""
    return HttpResponse(status=204)


def _activity(state: State) -> dict[str, Any]:
    context = {
        "activity": runs.activity(),
        "last_run": Run.objects.order_by("pk").last(),
        "ready": state.documents and Predicate.objects.live().exclude(seed_count=0, approved_count=0).exists(),
    }
    return context | {"state": state, "shown": str(crc32(repr((context, state.iteration, state.words)).encode()))}


def _knowledge(state: State) -> dict[str, Any]:
    iterations = list(Iteration.objects.order_by("-number")[: charts.SHOWN_ITERATIONS])
    predicates = list(Predicate.objects.live())
    lately = lists.lately(LATELY)
    held = sum(predicate.held_count for predicate in predicates)
    return {
        "state": state,
        "version": _version(state),
        "proposed": offers.waiting(),
        "latest": iterations[0] if iterations else None,
        "held": held,
        "seeds": sum(predicate.seed_count for predicate in predicates),
        "predicates": predicates,
        "largest": sorted(predicates, key=lambda predicate: -predicate.held_count)[:LARGEST],
        "growth": charts.counts((each.number, each.believed) for each in iterations),
        "precision": charts.shares((each.number, each.precision) for each in iterations),
        "lately": lately,
        "why_empty": overview.why_empty() if iterations and not iterations[0].believed else "",
        "drifting": Progress.objects.current()
        .filter(stage=Stage.DRIFTING.value, predicate__removed=False)
        .select_related("predicate"),
    }
