"""What NELL is doing, what it has done, and starting and pausing it."""

from datetime import datetime

from ninja import Field, Query, Router, Schema

from kb.learning import runs
from kb.models import Iteration
from kb.overview import overview
from nellweb.api.guard import TRAINER, VIEWER, Request
from nellweb.api.parameters import Page, Paging, page

router = Router(tags=["learning"], auth=VIEWER)


class StatusOut(Schema):
    documents: int
    words: int
    iteration: int
    beliefs: dict[str, int] = Field(description="How many claims have each status.")
    precision: float | None = Field(description="Estimated, over what NELL believes by its own reading.")
    categories: int
    relations: int
    activity: str = Field(description="reading, learning, paused, due or idle.")


class IterationOut(Schema):
    number: int
    started: datetime
    finished: datetime
    believed: int
    candidates: int
    promoted: int
    demoted: int
    precision: float | None
    notes: list[str]


class Length(Schema):
    iterations: int | None = Field(None, ge=1, le=1000)


@router.get("/status", response=StatusOut)
def get_status(request: Request) -> object:
    return overview()


@router.get("/iterations", response=Page[IterationOut])
def list_iterations(request: Request, asked: Query[Paging]) -> object:
    """The latest first."""
    return page(Iteration.objects.all(), ["-number"], asked)


@router.post("/run", response=StatusOut, auth=TRAINER)
def run(request: Request, asked: Query[Length]) -> object:
    """End a pause, and learn until beliefs settle, or for so many iterations. A run that is under way carries on."""
    runs.start(asked.iterations)
    return overview()


@router.post("/pause", response=StatusOut, auth=TRAINER)
def pause(request: Request) -> object:
    """Let the iteration under way finish, and begin no other."""
    runs.pause()
    return overview()
