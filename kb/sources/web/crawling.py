"""The `crawl` job: a stint of one source's visit, a request at a time.

Everything that a request teaches is stored before the next, so a killed job loses one request. Each hop of a redirect
is a request like any other: it waits for its host's turn, and must pass robots.txt and the check of its address.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from django.db.models import Min
from django.utils import timezone

from kb.jobs import leases
from kb.models import File, Host, Job, Page, Source, State
from kb.sources.web import answers, frontier, hosts, visits
from learners.errors import InputError
from learners.web import fetching, links, robots
from learners.web.addresses import UnreachableError
from learners.web.fetching import BrokenError, Response

STINT = timedelta(seconds=15)
STINT_PAGES = 300
"""After either, what was fetched is handed on to be read, and other jobs get the worker."""
LONGEST_NAP = timedelta(seconds=3)
"""For a longer wait, the stint ends and the next is put off."""
MOST_TRIES = 3
BACK_OFF = 2.0
"""Seconds before the second try, unless the server says. The third waits twice as long."""


def crawl(job: Job, report: Callable[[str], None]) -> None:
    ends = timezone.now() + STINT
    while source := Source.objects.filter(pk=job.arguments["source"]).first():
        now, wanted = timezone.now(), source.pages.filter(wanted=True)
        resting = Host.objects.filter(ready__gt=now)
        if now > ends or len(job.arguments.get("fetched", ())) >= STINT_PAGES:
            return _hand_on(job, now)
        if page := wanted.exclude(origin__in=resting.values("origin")).order_by("pk").first():
            report(str(page.pk))
            with suppress(_PageRemovedError):
                _Request(job, source, page).make()
        elif ready := resting.filter(origin__in=wanted.values("origin")).aggregate(at=Min("ready"))["at"]:
            if ready - now > LONGEST_NAP:
                return _hand_on(job, ready)
            time.sleep(max(0, (ready - timezone.now()).total_seconds()))
        else:
            report("Choosing links")
            frontier.rank(source)
            with State.locked():
                leases.renew(job)
                source.refresh_from_db()  # Its budget may have been raised.
                if not wanted.exists() and not frontier.extend(source):
                    _queue_reading(job)
                    visits.end(source)
                    leases.finish(job)
                    return None
    return None


def give_up(state: State, job: Job, reason: str) -> None:
    """Pass over the page that was in hand, and go on with the rest. With none in hand, the visit is over."""
    _queue_reading(job)
    if not (source := Source.objects.filter(pk=job.arguments["source"]).first()):
        return
    culprit = source.pages.filter(pk=job.step, wanted=True).first() if job.step.isdigit() else None
    answers.missed(source, culprit or visits.start_of(source), f"Fetching it failed: {reason}.", File.Outcome.FAILED)
    if culprit:
        Job.objects.create(kind="crawl", arguments={"source": source.pk})
    else:
        visits.end(source)


def _hand_on(job: Job, due: datetime) -> None:
    with State.locked():
        leases.renew(job)
        _queue_reading(job)
        Job.objects.create(kind="crawl", arguments={"source": job.arguments["source"]}, due=due)
        leases.finish(job)


def _queue_reading(job: Job) -> None:
    if fetched := job.arguments.get("fetched"):
        Job.objects.create(kind="read", arguments={"files": fetched})


class _Request:
    """The next request on the way to a page: for its host's robots.txt, for itself, or for where it redirects."""

    def __init__(self, job: Job, source: Source, page: Page) -> None:
        self.job, self.source, self.page = job, source, page
        self.url = page.hop or page.url

    def make(self) -> None:
        host = Host.objects.get_or_create(origin=self.page.origin)[0]
        informed = hosts.knows_rules(host, self.source.visited or self.source.added)
        removed = self.source.exclusions.filter(what=self.page.url).exists()
        if removed or not frontier.in_scope(self.source, self.page, self.url):
            with self._writing():
                answers.passed_over(self.page)
        elif informed and not robots.allows(host.robots, self.url):
            with self._writing():
                answers.missed(self.source, self.page, self._told("The site's robots.txt does not allow it."))
        elif hosts.take_turn(host):
            try:
                (self._ask_for_page if informed else self._ask_for_rules)(host)
            except UnreachableError as error:
                self._try_later(host, str(error), whole_host=True)
            except BrokenError as error:
                self._try_later(host, str(error), whole_host=not informed)
            except InputError as error:
                with self._writing():
                    answers.missed(self.source, self.page, self._told(str(error)))
            hosts.rest(host)

    def _ask_for_rules(self, host: Host) -> None:
        response = robots.fetch(hosts.client(), host.origin)
        if response.busy:
            reason = f"The site's robots.txt cannot be had ({response.verdict}), so nothing there may be read."
            self._try_later(host, reason, response.retry_after, whole_host=True)
        else:
            hosts.note_rules(host, response)

    def _ask_for_page(self, host: Host) -> None:
        source, page = self.source, self.page
        # What a server said of one address's version means nothing at another.
        validators = (page.etag, page.modified) if self.url == page.landing else ()
        response = hosts.client().get(self.url, *validators)
        if response.busy:
            self._try_later(host, f"The server answered {response.verdict}.", response.retry_after)
        elif response.status in (200, 203):
            self._take(response, host)
        elif target := response.redirect:
            self._follow(target)
        else:
            with self._writing() as state:
                reason = self._told(f"The server answered {response.verdict}.")
                if response.status == 304 and any(validators):
                    answers.unchanged(source, page)
                elif response.status in (404, 410) and page.depth:
                    answers.withdrawn(state, source, page, reason)
                else:
                    answers.missed(source, page, reason)

    def _follow(self, target: str) -> None:
        if self.page.redirects >= fetching.MOST_REDIRECTS:
            raise InputError(f"That redirects too, past the limit of {fetching.MOST_REDIRECTS}.")
        if not frontier.in_scope(self.source, self.page, target):
            raise InputError(f"It leads to {target}, which is outside the scope.")
        with self._writing():
            answers.redirected(self.page, target)

    def _take(self, response: Response, host: Host) -> None:
        source, page = self.source, self.page
        may_list = page.depth == 0 or page.form != links.Form.PAGE
        leads = (may_list and links.listing(response)) or links.page(response)
        page.landing = response.url
        with self._writing() as state:
            frontier.note_links(source, page, leads, host.robots)
            if leads.has_text:
                if file := answers.received(source, page, response):
                    self.job.arguments.setdefault("fetched", []).append(file.pk)
                    self.job.save(update_fields=["arguments"])
            elif leads.form == links.Form.PAGE:
                answers.unlisted(state, source, page)
            else:
                answers.listed(state, source, page, response)

    def _try_later(self, host: Host, reason: str, asked: float = 0.0, *, whole_host: bool = False) -> None:
        """After the last try, the page waits for the next visit. So do all of a host that cannot be asked."""
        page = self.page
        page.tries += 1
        hosts.rest(host, asked or (BACK_OFF * page.tries if page.tries < MOST_TRIES else 0))
        with self._writing():
            page.save(update_fields=["tries"])
            if page.tries >= MOST_TRIES:
                for each in self.source.pages.filter(wanted=True, origin=host.origin) if whole_host else [page]:
                    answers.missed(self.source, each, reason, File.Outcome.FAILED)

    def _told(self, reason: str) -> str:
        return f"It redirects to {self.url}. {reason}" if self.page.redirects else reason

    @contextmanager
    def _writing(self) -> Iterator[State]:
        """Removing a source cancels its job, so the lease also shows that the source is still there."""
        with State.locked() as state:
            leases.renew(self.job)
            if not Page.objects.filter(pk=self.page.pk).exists():
                raise _PageRemovedError
            yield state


class _PageRemovedError(Exception):
    """Someone removed the page while it was being asked for."""
