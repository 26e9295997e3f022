"""The ontology's tree, and a predicate's pages."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render

from kb.browsing import lessons, lists
from kb.browsing.outline import outline
from kb.models import Iteration, Predicate, Progress, Status
from kb.training import audits
from nellweb.site import charts
from nellweb.site.guard import Request
from nellweb.site.queries import CursorField, Query
from nellweb.site.references import predicate_or_404


class Filters(Query):
    status = forms.ChoiceField(choices=Status.choices)
    sort = forms.ChoiceField(choices=[(sort, sort) for sort in lists.SORTS])
    typed = forms.CharField()
    after = CursorField()


def ontology(request: Request) -> HttpResponse:
    categories, relations = outline()
    return render(request, "ontology/tree.html", {"categories": categories, "relations": relations})


def beliefs(request: Request, name: str) -> HttpResponse:
    predicate, chosen = predicate_or_404(name), Filters(request.GET).chosen
    counts = [(status, status.label, getattr(predicate, f"{status}_count")) for status in Status]
    context = {"predicate": predicate, "chosen": chosen, "statuses": [("", "All held", predicate.held_count), *counts]}
    if request.htmx.trigger == "counts":
        return render(request, "predicates/beliefs.html#counts", context)
    context["page"] = lists.of_predicate(predicate, **chosen)
    if request.htmx.target == "list":
        return render(request, "predicates/beliefs.html#list", context)
    return render(request, "predicates/beliefs.html", context | _heading(predicate))


def features(request: Request, name: str) -> HttpResponse:
    predicate = predicate_or_404(name)
    readers = lessons.readers(predicate)
    reader = wanted if (wanted := request.GET.get("reader")) in readers else next(iter(readers), "patterns")
    context = {"readers": readers, "reader": reader, "lessons": lessons.features(predicate, reader)}
    return render(request, "predicates/features.html", context | _heading(predicate))


def rules(request: Request, name: str) -> HttpResponse:
    predicate = predicate_or_404(name)
    return render(request, "predicates/rules.html", {"lessons": lessons.rules(predicate)} | _heading(predicate))


def accuracy(request: Request, name: str) -> HttpResponse:
    predicate = predicate_or_404(name)
    past = list(Progress.objects.filter(predicate=predicate).order_by("-iteration")[: charts.SHOWN_ITERATIONS])
    errors = past[0].errors if past else {}
    context = {
        "errors": sorted(errors.items(), key=lambda each: (each[1] is None, each[1])),
        "growth": charts.counts((each.iteration_id, each.believed) for each in past),
        "precision": charts.shares((each.iteration_id, each.precision) for each in past),
        "audit": audits.results([predicate])[0],
    }
    return render(request, "predicates/accuracy.html", context | _heading(predicate))


def _heading(predicate: Predicate) -> dict[str, Any]:
    unmentioned = Iteration.objects.order_by("number").values_list("unmentioned", flat=True).last() or {}
    return {
        "predicate": predicate,
        "progress": Progress.objects.current().filter(predicate=predicate).first(),
        "unmentioned": unmentioned.get(predicate.name),
    }
