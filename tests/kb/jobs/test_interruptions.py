"""The corpus's jobs, cut off at random statements again and again, come to the same end as when left alone."""

import json
import random

import pytest
from django.db import connection

from kb.jobs import leases
from kb.models import File, Job, Shard, Source
from kb.sources import compaction, indexing, removal
from kb.sources.adding import add_path
from kb.sources.options import Options
from kb.sources.web import crawling, visits
from tests.corpus import do_jobs, texts
from tests.website import Website, html, redirect


class Killed(BaseException):
    pass


def do_jobs_badly(chance):
    """The open transaction is rolled back and the files stay as they are, just as after kill -9."""
    deaths = 0

    def at_risk(execute, sql, *arguments):
        nonlocal life
        if "SAVEPOINT" not in sql and (life := life - 1) == 0:
            raise Killed
        return execute(sql, *arguments)

    while Job.objects.open().exists():
        life = chance.randint(1, 90)
        try:
            with connection.execute_wrapper(at_risk):
                do_jobs()
        except Killed:
            deaths += 1
            for job in Job.objects.filter(status="running"):
                leases.hand_back(job)
    return deaths


def text(name):
    return f"This is what we have to say about {name}."


@pytest.mark.parametrize("seed", range(3))
def test_nothing_is_lost_doubled_or_left_behind(db, settings, monkeypatch, tmp_path, home, seed):
    settings.NELL_ALLOW_PRIVATE, settings.NELL_CRAWL_DELAY = ["127.0.0.1"], 0
    monkeypatch.setattr(indexing, "SHARD_DOCUMENTS", 2)
    monkeypatch.setattr(crawling, "STINT_PAGES", 2)
    monkeypatch.setattr(compaction, "MOST_SMALL_SHARDS", 3)
    chance, deaths = random.Random(seed), 0
    with Website() as site:
        for version in ("old", "new"):
            site["/"], site["/a"] = html(text("home"), "a", "b"), redirect("/c")
            site["/b"], site["/c"] = html(text(f"{version} b")), html(text("c"))
            for name, records in {"kept": [1, 2, version], "removed": [2, 3, 4]}.items():
                (tmp_path / f"{name}.json").write_text(json.dumps([{"text": text(each)} for each in records]))
                add_path(tmp_path / f"{name}.json")
            visits.add_url(site.origin, Options(crawl=True))
            deaths += do_jobs_badly(chance)
    removal.remove_source(Source.objects.get(name__endswith="removed.json"))
    deaths += do_jobs_badly(chance)

    assert deaths > 5
    assert texts() == sorted(map(text, [1, 2, "new", "home", "new b", "c"]))
    assert list(File.objects.values_list("outcome", flat=True)) == ["read"] * 4
    on_disk = {path.name.partition(".")[0] for path in home.glob("corpus/**/*") if path.is_file()}
    assert on_disk == {"format", *Shard.objects.values_list("name", flat=True)}
