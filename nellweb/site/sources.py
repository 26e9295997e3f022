"""Text in and beliefs out. Files arrive by upload alone: the site never reads a path that someone names."""

from django.contrib import messages
from django.core.files import File as Content
from django.core.files.base import ContentFile
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from kb import exports
from kb.browsing import documents
from kb.models import HELD, File, Job, Predicate, Source, State, Status
from kb.sources import removal, uploads
from kb.sources.web import visits
from learners.errors import InputError
from nellweb.site import source_options
from nellweb.site.guard import Request
from nellweb.site.queries import Before
from nellweb.wording import count

PAGE = 50


def sources(request: Request) -> HttpResponse:
    after = Before(request.GET).chosen.get("after")
    found = list((documents.sources().filter(pk__lt=after) if after else documents.sources())[: PAGE + 1])
    context = {
        "sources": found[:PAGE],
        "page": {"next": found[PAGE - 1].pk if len(found) > PAGE else None},
        "state": State.get(),
        "busy": Job.objects.ready().exclude(kind="iterate").exists(),
    } | source_options.card()
    return render(request, "sources/sources.html#list" if request.htmx else "sources/sources.html", context)


@require_POST
def add(request: Request) -> HttpResponse:
    files: list[Content] = list(request.FILES.getlist("files"))
    if text := request.POST.get("text", "").strip():
        files.append(ContentFile(text.encode(), f"{' '.join(text.split()[:6]).replace('/', ' ')}.txt"))
    uploads.add_upload(files, source_options.fields_in(request.POST))
    return redirect("sources")


@require_POST
def add_address(request: Request) -> HttpResponse:
    visits.add_url(request.POST.get("address", ""), source_options.options_in(request.POST))
    return redirect("sources")


def source(request: Request, id: int) -> HttpResponse:
    found, after = get_object_or_404(documents.sources(), pk=id), Before(request.GET).chosen.get("after", 0)
    files = found.files.filter(pk__gt=after).order_by("pk")
    if "unread" in request.GET:
        files = files.filter(outcome__in=documents.UNREAD)
    listed = list(files[: PAGE + 1])
    context = {
        "source": found,
        "files": [(file, uploads.choices(file)) for file in listed[:PAGE]],
        "page": {"next": listed[PAGE - 1].pk if len(listed) > PAGE else None},
    } | source_options.card(found)
    return render(request, "sources/source.html", context)


def file(request: Request, id: int) -> HttpResponse:
    found = get_object_or_404(File.objects.select_related("source"), pk=id)
    if request.method == "POST":
        uploads.choose_text_field(found, request.POST.get("field", ""))
        return redirect("source", found.source_id)
    occurrences = found.occurrences.filter(position__gt=Before(request.GET).chosen.get("after", -1))
    listed = list(occurrences.select_related("document").order_by("position")[: PAGE + 1])
    page = {"next": listed[PAGE - 1].position if len(listed) > PAGE else None}
    return render(request, "sources/file.html", {"file": found, "occurrences": listed[:PAGE], "page": page})


@require_POST
def remove_source(request: Request, id: int) -> HttpResponse:
    found = get_object_or_404(Source, pk=id)
    removed = removal.remove_source(found, request.user)
    messages.success(request, f"Removed {found.name}, and with it {count(removed, 'document')}.")
    return redirect("sources")


@require_POST
def remove_document(request: Request, key: str) -> HttpResponse:
    if not removal.remove_documents([key], request.user):
        raise InputError("That document has already been removed.")
    messages.success(request, "The document is removed. What rested on it alone goes in the next iteration.")
    return redirect("sources")


def downloads(request: Request) -> HttpResponse:
    predicates = list(Predicate.objects.live())
    statuses = [(each, sum(getattr(p, f"{each}_count") for p in predicates), each in HELD) for each in Status]
    return render(
        request, "sources/downloads.html", {"formats": exports.FORMATS, "statuses": statuses, "predicates": predicates}
    )


def download(request: Request) -> HttpResponseBase:
    format = request.GET.get("format", "tsv").lower()
    chunks = exports.export(format, request.GET.getlist("status"), request.GET.getlist("predicate"))
    headers = {"Content-Disposition": str(content_disposition_header(True, f"beliefs.{format}"))}
    return StreamingHttpResponse(chunks, content_type=exports.FORMATS[format].content_type, headers=headers)
