"""Verdicts from any list or page. The response carries each claim's new standing, and htmx puts it where it belongs."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from kb import verdicts
from kb.browsing import lists
from learners.snapshot import Claim
from nellweb.site.guard import Request, back
from nellweb.site.references import parse


@require_POST
def judge(request: Request) -> HttpResponse:
    true = "yes" in request.POST
    pressed = request.POST.get("yes" if true else "no", "")
    claims = [parse(each, Claim) for each in ([pressed] if pressed else request.POST.getlist("claims"))]
    verdicts.record([verdicts.Verdict(claim, true) for claim in claims], request.user, channel="site")
    if not request.htmx:
        return back(request)
    return render(request, "parts/judged.html", {"beliefs": lists.find(claims).values()})
