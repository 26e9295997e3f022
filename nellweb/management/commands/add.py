import os
from pathlib import Path
from typing import Annotated

import typer

from learners.errors import InputError
from nellweb.management.base import NellCommand


class Command(NellCommand):
    help = "Read files, folders, pages, sites, sitemaps and feeds into the corpus."

    def handle(
        self,
        places: Annotated[list[str], typer.Argument(metavar="PATH_OR_URL...", help="Files, folders and URLs.")],
        text_field: Annotated[str, typer.Option(help="The column or key that holds a record's text.")] = "",
        title_field: Annotated[str, typer.Option(help="The one that holds its title.")] = "",
        date_field: Annotated[str, typer.Option(help="The one that holds its date.")] = "",
        crawl: Annotated[bool | None, typer.Option(help="Follow links. --scope and --pages imply it.")] = None,
        scope: Annotated[
            str | None, typer.Option(metavar="URL", help="What links must start with. By default, the URL's folder.")
        ] = None,
        pages: Annotated[int | None, typer.Option(min=1, help="The most pages to fetch. By default, 1,000.")] = None,
        every: Annotated[
            str | None, typer.Option(metavar="INTERVAL", help="How often `nell serve` revisits: 30m, 2d, never.")
        ] = None,
        prune: Annotated[bool | None, typer.Option(help="Remove the text of files deleted from the folder.")] = None,
    ) -> None:
        from kb.jobs.worker import working
        from kb.learning.runs import READING
        from kb.sources import adding
        from kb.sources.options import Options, interval
        from kb.sources.web import visits
        from learners.web.urls import looks_like_url
        from nellweb.management.progress import follow_compaction, follow_reading
        from nellweb.management.visits import advise, follow_visits

        urls = [visits.check(place) for place in places if looks_like_url(place) and not os.path.lexists(place)]
        paths = [Path(place).expanduser() for place in places if not looks_like_url(place) or os.path.lexists(place)]
        for path in paths:
            adding.require(path)
        if not urls and (crawl or scope or pages):
            raise InputError("--crawl, --scope and --pages are for URLs, which start with http:// or https://.")
        fields = {"text": text_field, "title": title_field, "date": date_field}
        options = Options(fields, None if every is None else interval(every), prune)
        with working([*READING, "compact", *(["crawl"] if urls else [])]):
            added = [adding.add_path(path, options) for path in paths]
            added += follow_visits(urls, options._replace(crawl=crawl, scope=scope, budget=pages))
            anything = follow_reading(added)
            advise(added)
            follow_compaction()
        if not anything:
            raise InputError("Nothing was added.")
