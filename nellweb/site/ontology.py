"""Editing the ontology: a predicate's form with its preview, removal, and the file."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from kb.browsing import names
from kb.models import State
from kb.ontology import edits, previews, typed, updates
from kb.ontology.definition import OntologyError
from learners.ontology import Category
from nellweb.site.guard import Request
from nellweb.site.ontology_forms import CategoryForm, PredicateForm, RelationForm
from nellweb.site.references import predicate_or_404, uploaded
from nellweb.wording import count


def new_category(request: Request) -> HttpResponse:
    return _editing(request, CategoryForm, "")


def new_relation(request: Request) -> HttpResponse:
    return _editing(request, RelationForm, "")


def edit(request: Request, name: str) -> HttpResponse:
    return _editing(request, RelationForm if predicate_or_404(name).is_relation else CategoryForm, name)


@require_POST
def suggest(request: Request) -> HttpResponse:
    form = CategoryForm(request.POST, updates.current(), "")
    form.is_valid()
    said = form.cleaned_data
    nouns = Category(said.get("name", ""), names=tuple(said.get("names", ()))).nouns
    seeds, negatives = ([name for name, _ in said.get(key, ())] for key in ("seeds", "negatives"))
    suggested = [name for name in names.suggest_seeds(nouns, seeds) if name not in negatives]
    state = State.get()
    context = {
        "suggested": [(name, typed.quoted(name)) for name in suggested],
        "indexed": state.iteration or state.proposed_at,
        "has_text": state.documents,
    }
    return render(request, "ontology/edit.html#suggestions", context)


def remove(request: Request, name: str) -> HttpResponse:
    predicate = predicate_or_404(name)
    if request.method != "POST":
        return render(request, "ontology/remove.html", {"predicate": predicate, "needing": edits.dependants(name)})
    _report(request, f"Removed {name}.", edits.remove(name, request.user))
    return redirect("ontology")


def dump(request: Request) -> HttpResponse:
    headers = {"Content-Disposition": str(content_disposition_header(True, "ontology.yaml"))}
    return HttpResponse(updates.dump(), content_type="application/yaml; charset=utf-8", headers=headers)


def load(request: Request) -> HttpResponse:
    if request.method != "POST":
        return render(request, "ontology/load.html")
    content, name = uploaded(request)
    try:
        summary = updates.load(content, name, request.user, replace=_replaces(request))
    except OntologyError as error:
        return render(request, "ontology/load.html", {"error": error})
    changes = (
        f"{count(len(summary.added), 'predicate')} added, {len(summary.changed)} changed and {len(summary.removed)} "
        f"removed; {count(summary.seeds_added, 'seed')} added and {summary.seeds_removed:,} removed"
    )
    _report(request, f"Loaded {name}: {changes if summary.altered else 'nothing is new'}.", summary)
    return redirect("ontology")


def _editing(request: Request, kind: type[PredicateForm], was: str) -> HttpResponse:
    """Saving shows the preview first if the change would cost beliefs, and goes ahead once that has been seen."""
    definition = updates.current()
    form, preview = kind(request.POST if request.method == "POST" else None, definition, was), None
    if form.is_valid():
        edit, action, replace = form.edit(), request.POST.get("action"), _replaces(request)
        try:
            preview = None if action == "confirm" else previews.preview(edit, replace=replace)
            if not preview or (action != "preview" and not preview.costly):
                _report(request, f"Saved {edit.declaration.name}.", edits.save(edit, request.user, replace=replace))
                return redirect("predicate", edit.declaration.name)
        except OntologyError as error:
            form.add_error(None, "\n".join(error.messages))
    context = {
        "form": form,
        "was": was,
        "kind": kind.kind.__name__.lower(),
        "preview": preview,
        "categories": definition.ontology.categories,
        "replace": _replaces(request),
    }
    return render(request, "ontology/edit.html", context)


def _replaces(request: Request) -> bool:
    """It withdraws other people's verdicts, so it is for admins."""
    return "replace" in request.POST and request.role.administers


def _report(request: Request, message: str, summary: updates.Summary) -> None:
    retracted = f" {count(summary.retracted, 'belief')} went with that." if summary.retracted else ""
    messages.success(request, message + retracted)
    if summary.notes:
        rest = [f"…and {len(summary.notes) - 20:,} more."] if len(summary.notes) > 20 else []
        messages.warning(request, "\n".join([*summary.notes[:20], *rest]))
