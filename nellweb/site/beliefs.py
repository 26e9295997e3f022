"""One claim: why NELL holds it or does not, its history, and what leaned on it."""

from django.http import Http404, HttpResponse
from django.shortcuts import render

from kb import evidence
from kb.browsing import explanations
from kb.models import Belief
from kb.training import drift
from learners.snapshot import Claim
from nellweb.site.guard import Request

HISTORY = 20


def belief(request: Request) -> HttpResponse:
    found = _belief_or_404(request)
    context = {
        "belief": found,
        "why": explanations.explain(found),
        "history": evidence.history(found.claim)[:HISTORY],
        "leaned_on": evidence.leaning_on(found.claim).exists(),
    }
    return render(request, "beliefs/belief.html", context)


def trace(request: Request) -> HttpResponse:
    found = _belief_or_404(request)
    return render(request, "beliefs/trace.html", {"belief": found, "trace": drift.trace(found)})


def _belief_or_404(request: Request) -> Belief:
    if not (found := explanations.belief_of(Claim(*(request.GET.get(part, "") for part in Claim._fields)))):
        raise Http404
    return found
