"""Importing facts, a vocabulary or seeds, as `nell import` does. Its verdicts are nobody's own, so it is for admins."""

from pathlib import Path
from tempfile import TemporaryDirectory

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from kb.imports import loading
from kb.models import Import, Predicate
from learners.errors import InputError
from nellweb.site.guard import Request
from nellweb.site.references import uploaded

LISTED = 20
LONGEST_NAME = 60
"""Characters that fit in a file's name, however many bytes each takes."""


def imports(request: Request) -> HttpResponse:
    report = _load(request) if request.method == "POST" else None
    context = {
        "report": report,
        "categories": Predicate.objects.all().ontology().categories,
        "earlier": Import.objects.select_related("change").order_by("-pk")[:LISTED],
    }
    return render(request, "ontology/import.html", context)


@require_POST
def undo(request: Request, number: int) -> HttpResponse:
    if not (undone := loading.undo(number)):
        raise InputError("That import has been taken back already.")
    messages.success(request, f"Took back the import of {undone}.")
    return redirect("import")


def _load(request: Request) -> loading.Report:
    """The readers take a path and name it in their messages, where only the file's own name would mean anything."""
    content, name = uploaded(request)
    ticked = {key: key in request.POST for key in ("approve", "seeds", "replace", "extend")}
    with TemporaryDirectory() as folder:
        path = Path(folder, name[-LONGEST_NAME:])
        path.write_bytes(content)

        def told(message: str) -> str:
            return message.replace(str(path), name)

        try:
            report = loading.load(path, loading.Options(**ticked, category=request.POST.get("category", "")))
        except InputError as error:
            raise InputError(told(str(error))) from error
    return report._replace(problems=[*map(told, report.problems)], notes=[*map(told, report.notes)])
