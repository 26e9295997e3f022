"""The options that come with a source when it is added, and the card that says how its visits stand."""

from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from kb.models import Source
from kb.sources.options import DAY, HOUR, WEEK, Options, interval
from kb.sources.web import visits
from learners.errors import InputError
from nellweb.site.guard import Request

INTERVALS = {HOUR: "Every hour", 6 * HOUR: "Every six hours", DAY: "Every day", WEEK: "Every week", 0: "Never"}


def fields_in(form: QueryDict) -> Options:
    return Options({role: form.get(f"{role}_field", "") for role in ("text", "title", "date")})


def options_in(form: QueryDict) -> Options:
    pages, every = form.get("pages", "").strip().replace(",", ""), form.get("every", "")
    if pages and not (pages.isdecimal() and len(pages) < 10):
        raise InputError("The most pages must be a whole number.")
    return fields_in(form)._replace(
        crawl="crawl" in form,
        scope=form.get("scope"),
        budget=int(pages) if pages else None,
        every=interval(every) if every else None,
    )


def card(source: Source | None = None) -> dict[str, object]:
    """The context of `sources/visits.html`, and of the options for a new address."""
    own = {source.every: f"Every {source.every:,} seconds"} if source and source.every else {}
    on_web = source is not None and source.kind == Source.Kind.WEB
    return {
        "intervals": own | INTERVALS,
        "standing": visits.standing(source) if source and on_web else None,
        "overdue": source and source.due and source.due <= timezone.now(),
    }


@require_POST
def visit(request: Request, id: int) -> HttpResponse:
    visits.add_url(get_object_or_404(Source, pk=id, kind=Source.Kind.WEB).location, options_in(request.POST))
    return redirect("source", id)
