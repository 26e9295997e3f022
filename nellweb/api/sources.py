"""Text in. Files arrive by upload alone: the API never reads a path that someone names."""

from datetime import datetime

from django.shortcuts import get_object_or_404
from ninja import Field, File, Path, Query, Router, Schema, Status, UploadedFile

from kb.browsing import documents
from kb.models import Source
from kb.sources import removal, uploads
from nellweb.api.guard import ADMIN, TRAINER, Request, user_of
from nellweb.api.parameters import Number, Page, Paging, page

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
