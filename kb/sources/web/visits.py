"""Adding a URL, and beginning and ending each visit to it."""

from datetime import datetime
from typing import NamedTuple

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from kb.models import File, Job, Page, Source, State
from kb.sources import removal
from kb.sources.options import DAY, HOUR, Options, next_visit
from learners.web import addresses, urls

MOST_FAILURES = 3
"""Visits running in which a page with no text could not be had, after which its place in the budget is freed."""


class Standing(NamedTuple):
    """Where a source on the web has got to."""

    form: str
    """`page`, `site`, `feed` or `sitemap`."""
    visiting: bool
    resumes: datetime | None
    """If the visit is waiting for a site that asked it to."""
    pages: int
    """That have been asked for."""
    spent: bool
    """Whether the budget has left links unfollowed."""


def check(address: str) -> str:
    """The URL, if it may be asked. Each request is checked again, since DNS may answer differently by then."""
    url = urls.typed(address)
    addresses.resolve(url, addresses.networks(settings.NELL_ALLOW_PRIVATE))
    return url


def add_url(address: str, options: Options | None = None) -> Source:
    """Begin a visit to a page, site, sitemap or feed. Which it is shows in the first answer."""
    url, options = check(address), options or Options()
    if scope := options.scope and options.scope.strip():
        scope = urls.canonical(scope, url) if scope.startswith("/") else urls.typed(scope)
    options = options._replace(scope=scope)
    if options.crawl is None and (options.scope or options.budget):
        options = options._replace(crawl=True)
    with State.locked():
        source = Source.objects.get_or_create(location=url, defaults={"name": url, "kind": Source.Kind.WEB})[0]
        source.pages.get_or_create(url=url, defaults={"landing": url, "origin": urls.origin(url)})
        changed = options.apply(source) & {"fields", "crawl", "scope"}
        if afresh := (not source.crawl and removal.readmit(source, url)) or changed:
            source.pages.update(etag="", modified="", links=None, wanted=True)
        if afresh or not crawls(source).exists():
            if start_of(source).form != "feed":  # Asked for by hand, a visit takes no sitemap's word for what changed.
                source.pages.update(wanted=True)
            begin(source)
    return source


def begin(source: Source) -> None:
    """Want again each page that may have changed. Under the lock."""
    _forget_lost(source)
    unread = source.files.filter(outcome=File.Outcome.FAILED).values("path")
    source.pages.filter(url__in=unread).update(etag="", modified="", wanted=True)
    source.pages.filter(Q(stamp="") | Q(failures__gt=0)).update(wanted=True)
    Source.objects.filter(pk=source.pk).update(visited=timezone.now(), due=None)
    if not crawls(source).exists():
        Job.objects.create(kind="crawl", arguments={"source": source.pk})


def end(source: Source) -> None:
    usual = HOUR if start_of(source).form == "feed" else DAY
    Source.objects.filter(pk=source.pk).update(due=next_visit(source, usual))


def standing(source: Source) -> Standing | None:
    """None if it is not on the web, or has just been removed."""
    if not (form := source.pages.filter(url=source.location).values_list("form", flat=True).first()):
        return None
    job = crawls(source).first()
    forms = {"page": "site" if source.crawl else "page", "index": "sitemap"}
    return Standing(
        form=forms.get(form, form),
        visiting=job is not None,
        resumes=job.due if job and job.due and job.due > timezone.now() else None,
        pages=source.pages.filter(wanted=False, form="page").count(),
        spent=not job and source.pages.filter(links__isnull=False).exists(),
    )


def crawls(source: Source) -> QuerySet[Job]:
    return Job.objects.open().filter(kind="crawl", arguments__source=source.pk)


def start_of(source: Source) -> Page:
    return source.pages.defer("links").get(url=source.location)


def _forget_lost(source: Source) -> None:
    lost = source.pages.filter(failures__gte=MOST_FAILURES, depth__gt=0)
    lost = lost.exclude(url__in=source.files.exclude(version="").values("path"))
    source.files.filter(path__in=lost.values("url")).delete()
    # Its parent is read afresh, so that the page is found again if the link is still there.
    source.pages.filter(pk__in=lost.values("parent")).update(etag="", modified="")
    lost.delete()
