"""Text in. Files arrive by upload alone: the API never reads a path that someone names."""

from datetime import datetime

from django.shortcuts import get_object_or_404
from ninja import Field, File, Path, Query, Router, Schema, Status, UploadedFile
from pydantic import StrictBool

from kb.browsing import documents
from kb.models import Source
from kb.sources import removal, uploads
from kb.sources.options import Options
from kb.sources.web import visits
from nellweb.api.guard import ADMIN, TRAINER, Request, user_of
from nellweb.api.parameters import Number, Page, Paging, Text, page

router = Router(tags=["sources"], auth=TRAINER)


class SourceOut(Schema):
    id: int
    name: str
    kind: str
    added: datetime
    files: int = Field(alias="file_count")
    documents: int = Field(alias="document_count")
    pending: int = Field(description="Files that are still to be read.")
    unread: int = Field(description="Files that were skipped, or failed.")


class FileOut(Schema):
    name: str
    size: int
    outcome: str = Field(description="pending, read, duplicate, skipped or failed.")
    reason: str
    documents: int | None


class Address(Schema):
    url: Text = Field(description="A page, a site, a sitemap or a feed.")
    crawl: StrictBool = Field(False, description="Follow the page's links within its site.")


class Removed(Schema):
    documents: int = Field(description="How many went. One that another source also has stays.")


@router.get("/sources", response=Page[SourceOut])
def list_sources(request: Request, asked: Query[Paging]) -> object:
    """The latest first."""
    return page(documents.sources(), ["-id"], asked)


@router.post("/sources", response={202: SourceOut})
def upload(request: Request, files: File[list[UploadedFile]]) -> Status[Source]:
    """Add files as one source. They are read in the background, until `pending` is 0."""
    return Status(202, documents.sources().get(pk=uploads.add_upload(files).source.pk))


@router.post("/addresses", response={202: SourceOut})
def add_address(request: Request, address: Address) -> Status[Source]:
    """Add a web address as a source, which is then fetched in the background."""
    return Status(202, documents.sources().get(pk=visits.add_url(address.url, Options(crawl=address.crawl)).pk))


@router.get("/sources/{id}", response=SourceOut)
def get_source(request: Request, id: Path[Number]) -> object:
    return get_object_or_404(documents.sources(), pk=id)


@router.get("/sources/{id}/files", response=Page[FileOut])
def list_files(request: Request, id: Path[Number], asked: Query[Paging]) -> object:
    """Each file's outcome, and why any was skipped."""
    return page(get_object_or_404(Source, pk=id).files.all(), ["id"], asked)


@router.delete("/sources/{id}", response=Removed, auth=ADMIN)
def remove_source(request: Request, id: Path[Number]) -> object:
    """Its text is hidden at once, and what rested on it alone goes in the next iteration."""
    return {"documents": removal.remove_source(get_object_or_404(Source, pk=id), user_of(request))}
