"""Following visits to the web in the terminal, and what else `nell add` has to say of its sources."""

import shlex
import time
from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Max, Q
from django.utils import timezone

from kb.models import File, Source
from kb.sources import uploads
from kb.sources.adding import Added
from kb.sources.options import Options
from kb.sources.web import visits
from nellweb.management.base import say
from nellweb.management.progress import bar
from nellweb.wording import count

POLL = 0.2
PATIENCE = timedelta(minutes=2)
"""If a site asks for a longer wait, the command leaves the rest of the visit for later."""


def follow_visits(urls: Sequence[str], options: Options) -> list[Added]:
    """Add the URLs, and return once their pages have been fetched."""
    last = File.objects.aggregate(id=Max("pk", default=0))["id"]
    sources = list(dict.fromkeys(visits.add_url(url, options) for url in urls))
    added = []
    for source in sources:
        with bar() as show:
            while (now := visits.standing(source)) and now.visiting and not _put_off(now):
                show(f"Fetching {source.name}: {count(now.pages, 'page')}", now.pages, None)
                time.sleep(POLL)
        if now:
            _explain(source, now)
        news = Q(pk__gt=last) | Q(outcome=File.Outcome.PENDING) | Q(documents=0)
        ids = list(source.files.filter(news).values_list("pk", flat=True))
        unchanged = source.files.exclude(path__in=source.files.filter(news).values("path")).count()
        added.append(Added(source, ids, unchanged))
    return added


def advise(added: Sequence[Added]) -> None:
    """What the user may want to do next about these sources' files."""
    for source, *_ in added:
        if missing := source.files.filter(missing=True).count():
            say(f"{source.name} no longer has {count(missing, 'file')}. The text is kept, unless you add --prune.")
        for file in source.files.exclude(omissions=[]).order_by("pk")[:1000]:
            if choices := uploads.choices(file):
                say(f"To read {file.name}, add it again with one of these:")
                for field, example in choices:
                    say(f"  --text-field {shlex.quote(field)}    {' '.join(example.split())[:70]}")
                break


def _put_off(now: visits.Standing) -> bool:
    return now.resumes is not None and now.resumes > timezone.now() + PATIENCE


def _explain(source: Source, now: visits.Standing) -> None:
    if now.resumes:
        until = f"{timezone.localtime(now.resumes):%d %b %H:%M %Z}"
        say(f"{source.name} asks NELL to wait until {until}. Then `nell serve`, or this command, carries on.")
    elif now.spent:
        say(f"{source.name} has more links than its budget of {count(source.budget, 'page')}. --pages raises that.")
    elif now.form == "page" and source.files.exclude(version="").exists():
        say(f"{source.name} is taken as one page. --crawl follows its links.")
