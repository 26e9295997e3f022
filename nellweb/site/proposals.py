"""What NELL proposes for its ontology: the list, the first categories to tick, and a proposal's own form."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import reswap, trigger_client_event

from kb import evidence
from kb.learning import runs
from kb.models import Predicate, State
from kb.ontology import updates
from kb.ontology.definition import OntologyError
from kb.proposals import adoption, answering, drafts, offers, rounds
from kb.proposals.offers import Status
from learners.errors import InputError
from nellweb.site.guard import Request
from nellweb.site.ontology_forms import CategoryForm, RelationForm

TABS = {"": "All", "category": "Categories", "relation": "Relations", "constraint": "Constraints"}


def proposals(request: Request) -> HttpResponse:
    every, show = offers.every(), request.GET.get("show", "")
    waiting = [offer for offer in every if offer.status == Status.OPEN]
    activity, job, ontology = runs.activity(), rounds.under_way(), Predicate.objects.all().ontology()
    first = not ontology.categories and show != "answered"
    listed = [offer for offer in waiting if show in ("", offer.found.kind)]
    if show == "answered":
        listed = [offer for offer in every if offer.decision]
    context = {
        "first": first,
        "show": show,
        "tabs": [(kind, label, sum(kind in ("", each.found.kind) for each in waiting)) for kind, label in TABS.items()],
        "answered": sum(bool(offer.decision) for offer in every),
        "listed": [
            (each, each.found.declaration and drafts.fitted(each.found.declaration, ontology)) for each in listed
        ],
        "state": State.get(),
        "reading": activity.reading,
        "job": job,
        "up_to_date": rounds.up_to_date(),
        "failure": rounds.failure(),
    }
    return render(request, "proposals/list.html", context)


@require_POST
def refresh(request: Request) -> HttpResponse:
    rounds.start()
    return redirect("proposals")


@require_POST
def choose(request: Request) -> HttpResponse:
    """The first categories, each with the seeds that were left ticked."""
    if not (keys := request.POST.getlist("chosen")):
        raise InputError("Tick a category first.")
    names = answering.accept_ticked(keys, {key: request.POST.getlist(f"seeds-{key}") for key in keys}, request.user)
    messages.success(request, f"Added {', '.join(names)}. Once NELL has learned, it will propose relations and more.")
    return redirect("home")


@require_POST
def answer(request: Request) -> HttpResponse:
    accepted = "accept" in request.POST
    offer = adoption.require(request.POST.get("accept") or request.POST.get("reject", ""))
    change = answering.accept(offer, request.user) if accepted else answering.reject(offer, request.user)
    message = f"Added {offer.name}. NELL learns with it from the next iteration."
    if not accepted:
        message = f"Rejected {offer.name}. NELL will not propose it again."
    if not request.htmx:
        messages.success(request, message)
        return redirect("proposals")
    response = render(request, "parts/toast.html", {"message": message, "change": change, "oob": True})
    return trigger_client_event(reswap(response, "none"), "answered", {"target": "body"})


def sentences(request: Request, key: str) -> HttpResponse:
    return render(request, "parts/quotes.html", {"quotes": evidence.quoted(adoption.require(key).found.evidence)})


def edit(request: Request, key: str) -> HttpResponse:
    offer = offers.by_key(key)
    if not offer or not offer.found.declaration:
        raise Http404
    if offer.status == Status.ACCEPTED:
        became = offer.row.became
        return redirect("predicate", became.name) if became and not became.removed else redirect("proposals")
    definition, kind = updates.current(), RelationForm if offer.found.relation else CategoryForm
    form = kind(request.POST if request.method == "POST" else None, definition, "", drafts.draft(offer.found))
    replace = "replace" in request.POST and request.role.administers
    if form.is_valid():
        try:
            answering.accept(offer, request.user, edited := form.edit(), replace=replace)
            messages.success(request, f"Added {edited.declaration.name}. NELL learns it from the next iteration.")
            return redirect("proposals")
        except OntologyError as error:
            form.add_error(None, "\n".join(error.messages))
    context = {
        "form": form,
        "kind": offer.found.kind,
        "categories": definition.ontology.categories,
        "offer": offer,
        "quotes": evidence.quoted(offer.found.evidence),
    }
    return render(request, "proposals/edit.html", context)
