"""Search, a concept, a bare name, and a document."""

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from kb import concepts, evidence
from kb.browsing import concepts as identities
from kb.browsing import documents, lists, names
from kb.models import Concept, Occurrence, Predicate
from kb.ontology.definition import tidy
from learners.corpus.document import Span
from learners.errors import InputError
from learners.snapshot import Claim
from nellweb.site import graph
from nellweb.site.guard import Request
from nellweb.site.queries import CursorField, Query
from nellweb.site.references import claim_url, predicate_or_404

SUGGESTED, FOUND = 8, 50


class After(Query):
    after = CursorField()


class Place(Query):
    at = forms.IntegerField()
    start = forms.IntegerField()
    end = forms.IntegerField()


def search(request: Request) -> HttpResponse:
    typed = tidy(request.GET.get("q", ""))
    context = {
        "typed": typed,
        "matches": names.search(typed, SUGGESTED if request.htmx else FOUND),
        "predicates": Predicate.objects.live().filter(name__istartswith=typed[:100])[:3] if typed else [],
    }
    return render(request, "concepts/search.html#suggestions" if request.htmx else "concepts/search.html", context)


def concept(request: Request, id: str) -> HttpResponse:
    if not (found := concepts.find(id)):
        raise Http404
    if found.id != id:
        return redirect("concept", found.id)
    about, page = lists.about(id), lists.pointing_at(id, **After(request.GET).chosen)
    beliefs = list(dict.fromkeys([*about, *page.beliefs]))
    listed = page.beliefs if "after" in request.GET else beliefs
    context = {
        "concept": found,
        "held": [belief for belief in listed if belief.held],
        "others": sorted((belief for belief in listed if not belief.held), key=lambda belief: -belief.confidence),
        "page": page,
        "graph": graph.neighbourhood(found, beliefs),
        "identity": identities.identity(found),
        "predicates": Predicate.objects.live().only("name", "kind"),
    }
    return render(request, "concepts/concept.html", context)


def merge_choices(request: Request) -> HttpResponse:
    this = get_object_or_404(Concept, id=request.GET.get("concept", ""))
    matches = [match for match in names.search(request.GET.get("q", ""), SUGGESTED) if match.id != this.id]
    choices = [(match, identities.merge_of(this, match)) for match in matches]
    return render(request, "concepts/concept.html#merges", {"choices": choices})


def ask(request: Request) -> HttpResponse:
    """Leads from a concept to the page of any claim about it, held or not."""
    predicate, other = predicate_or_404(request.GET.get("predicate", "")), tidy(request.GET.get("other", ""))
    meanings = concepts.by_name([other], any_case=True)[other] if predicate.is_relation else [""]
    if not meanings:
        raise InputError(
            f"NELL knows nothing called “{other[:100]}”." if other else f"{predicate} needs a second name."
        )
    claims = [Claim(predicate.name, request.GET.get("subject", ""), id) for id in meanings]
    return redirect(claim_url(next(iter(lists.find(claims)), claims[0])))


def name(request: Request) -> HttpResponse:
    """The sentences of the concept `id`, or else of the name's likeliest meaning."""
    text, id = tidy(request.GET.get("name", "")), request.GET.get("id", "")
    if request.htmx:
        return render(request, "concepts/name.html#sentences", {"quotes": names.sentences(id)})
    meanings = names.meanings(text)
    id = id or next((match.id for match in meanings), "")
    context = {
        "name": text,
        "quotes": names.sentences(id),
        "meant": next((match for match in meanings if match.id == id), None),
        "others": [match for match in meanings if match.id != id],
    }
    return render(request, "concepts/name.html", context)


def document(request: Request, key: str) -> HttpResponse:
    if not (found := evidence.read_documents([key]).get(key)):
        raise Http404
    place = Place(request.GET).chosen
    marked = Span(place.get("start", 0), place.get("end", 0))
    context = {
        "document": found,
        "key": key,
        "in_title": marked.start < 0,
        "passage": documents.passage(found, place.get("at"), marked),
        "occurrences": Occurrence.objects.filter(document=key).select_related("file__source")[:5],
    }
    return render(request, "concepts/document.html", context)
