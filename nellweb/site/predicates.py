"""The ontology's tree, and a predicate's pages."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render

from kb.browsing import lists
from kb.browsing.outline import outline
from kb.models import Iteration, Predicate, Progress, Status
from nellweb.site.guard import Request
from nellweb.site.references import predicate_or_404


class CursorField(forms.RegexField):
    def __init__(self) -> None:
        super().__init__(r"^\d{1,9}(\.\d+)?(e-\d+)?_\d{1,18}$", required=False)

    def clean(self, value: str | None) -> lists.Cursor | None:
        number, _, id = super().clean(value).partition("_")
        return lists.Cursor(float(number), int(id)) if id else None


class Filters(forms.Form):
    """A value that makes no sense is left out."""

    status = forms.ChoiceField(choices=Status.choices, required=False)
    sort = forms.ChoiceField(choices=[(sort, sort) for sort in lists.SORTS])
    typed = forms.CharField(required=False)
    after = CursorField()

    @property
    def chosen(self) -> dict[str, Any]:
        self.is_valid()
        return self.cleaned_data


def ontology(request: Request) -> HttpResponse:
    categories, relations = outline()
    return render(request, "ontology/tree.html", {"categories": categories, "relations": relations})


def beliefs(request: Request, name: str) -> HttpResponse:
    predicate, chosen = predicate_or_404(name), Filters(request.GET).chosen
    context = {"predicate": predicate, "page": lists.of_predicate(predicate, **chosen), "chosen": chosen}
    if request.htmx and request.htmx.target == "list":
        return render(request, "predicates/beliefs.html#list", context)
    statuses = [(status, status.label, getattr(predicate, f"{status}_count")) for status in Status]
    context |= {"statuses": [("", "All held", predicate.held_count), *statuses]}
    return render(request, "predicates/beliefs.html", context | _heading(predicate))


def _heading(predicate: Predicate) -> dict[str, Any]:
    unmentioned = Iteration.objects.order_by("number").values_list("unmentioned", flat=True).last() or {}
    return {
        "predicate": predicate,
        "progress": Progress.objects.current().filter(predicate=predicate).first(),
        "unmentioned": unmentioned.get(predicate.name),
    }
