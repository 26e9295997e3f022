import gzip
import json
from datetime import timedelta
from itertools import pairwise

import pytest
from django.utils import timezone

from kb.jobs import leases
from kb.models import Document, File, Host, Job, Occurrence, Page, Source, State
from kb.sources import removal, schedule, uploads
from kb.sources.options import Options
from kb.sources.web import crawling, frontier, visits
from learners.corpus.document import Span
from learners.errors import InputError
from learners.outcome import Evidence
from tests.corpus import do_jobs, outcomes, texts
from tests.knowledge import iterate, load
from tests.website import Reply, Website, html, redirect

pytestmark = pytest.mark.django_db


@pytest.fixture
def site(settings, monkeypatch):
    settings.NELL_ALLOW_PRIVATE, settings.NELL_CRAWL_DELAY = ["127.0.0.1"], 0
    monkeypatch.setattr(crawling, "BACK_OFF", 0.01)
    with Website() as site:
        yield site


def about(name):
    return f"This is the page that is about {name}."


def page(name, *links, **options):
    return html(about(name), *links, **options)


def add(url, **options):
    source = visits.add_url(url, Options(**options))
    do_jobs()
    return Source.objects.get(pk=source.pk)


def revisit():
    Source.objects.exclude(due=None).update(due=timezone.now())
    schedule.visit_due()
    do_jobs()


def reason(name):
    return File.objects.filter(name__endswith=name).latest("pk").reason


def sitemap(site, root="urlset", **stamps):
    tag = "url" if root == "urlset" else "sitemap"
    rows = (f"<{tag}><loc> {site / path} </loc><lastmod>{day}</lastmod></{tag}>" for path, day in stamps.items())
    return f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{"".join(rows)}</{root}>'


def rss(*paths):
    items = "".join(f"<item><title>News</title><link>/{path}</link></item>" for path in paths)
    return f'<rss version="2.0"><channel><title>News</title>{items}</channel></rss>'


def test_a_url_alone_is_one_page_and_nell_says_who_it_is(site, settings):
    settings.NELL_CONTACT = "ops@example.org"
    site["/"], site["/a"] = page("home", "/a"), page("a")
    add(site.origin)
    assert [visit.path for visit in site.visits] == ["/robots.txt", "/"]
    assert all(v.headers["User-Agent"].startswith("NELL/") and "ops@" in v.headers["User-Agent"] for v in site.visits)
    assert (texts(), Occurrence.objects.get().url) == ([about("home")], site / "")


def test_a_crawl_keeps_to_its_scope_and_asks_for_each_page_once(site):
    site["/docs"] = redirect("/docs/", 301)
    site["/docs/"] = page("home", "a", "a#top", "./a?utm_source=x", "/blog", "logo.png", "mailto:a@b.c", "out", "lost")
    site["/docs/a"], site["/docs/b"], site["/blog"] = page("a", "b", "/docs/"), page("b", "a"), page("blog")
    site["/docs/out"] = redirect("/blog")
    add(site / "docs", crawl=True)
    assert site.asked() == ["/docs", "/docs/", "/docs/a", "/docs/out", "/docs/lost", "/docs/b"]
    assert outcomes() == {"docs": "read", "a": "read", "b": "read", "out": "skipped", "lost": "skipped"}
    assert "outside the scope" in reason("out")
    assert "404" in reason("lost")
    add(site / "docs", scope="/")
    assert about("blog") in texts()
    site.asked()
    add(site / "docs", scope="/docs/a")
    assert site.asked() == ["/docs", "/docs/", "/docs/a"]


def test_the_budget_ends_an_endless_site_and_can_be_raised(site, monkeypatch):
    monkeypatch.setattr(crawling, "STINT_PAGES", 2)
    for n in range(20):
        site[f"/{n}"] = page(n, f"/{n + 1}")
    assert visits.standing(add(site / "0", budget=3)).spent
    revisit()
    assert len(texts()) == 3
    add(site / "0", budget=5)
    assert len(texts()) == 5


def test_the_links_of_pages_that_gave_beliefs_come_first(site):
    site["/"] = page("home", "dull", "good")
    site["/dull"], site["/good"] = page("dull", "d1", "d2", "shared"), page("good", "g1", "shared")
    add(site.origin, budget=3)
    load()
    key = Occurrence.objects.get(url=site / "good").document_id
    iterate({"Lima city": 0.9}, evidence=(Evidence(key, Span(0, 9), Span(0, 4), None, "patterns"),))
    site.asked()
    add(site.origin, budget=6)
    assert site.asked()[3:] == ["/g1", "/shared", "/d1"]


def test_robots_rules_and_the_wishes_of_pages_are_obeyed(site):
    site["/robots.txt"] = "\ufeffUser-agent: *\nDisallow: /\n\nUser-agent: nell\nDisallow: /private\n"
    site["/"] = page("home", "private/a", "shy", "end", "sly")
    site["/shy"] = page("shy", "behind", head='<meta name="ROBOTS" content="NoIndex">')
    site["/end"] = Reply(200, page("end", "never"), {"X-Robots-Tag": "nofollow"})
    site["/behind"], site["/sly"] = page("behind"), redirect("/private/b")
    add(site.origin, crawl=True)
    add(site / "private/c")
    assert sorted(site.asked()) == ["/", "/behind", "/end", "/shy", "/sly"]
    assert texts() == [about("behind"), about("end"), about("home")]
    assert "robots.txt does not allow" in reason("private/c")


def test_while_robots_txt_fails_nothing_is_asked_for(site):
    site["/robots.txt"], site["/"] = Reply(503), page("home")
    add(site.origin)
    assert (site.asked(), outcomes()) == ([], {"": "failed"})
    del site.pages["/robots.txt"]
    revisit()
    assert (File.objects.get().outcome, texts()) == ("read", [about("home")])


def test_the_crawl_delay_holds_between_all_requests_of_all_sources(site):
    site["/robots.txt"] = "User-agent: *\nCrawl-delay: 0.2\n"
    site["/a"], site["/b"], site["/c"] = redirect("/c"), page("b"), page("c")
    visits.add_url(site / "a")
    add(site / "b")
    assert len(texts()) == 2
    assert min(later.at - earlier.at for earlier, later in pairwise(site.visits)) >= 0.2


def test_a_short_retry_after_is_waited_out(site):
    site["/"] = [Reply(429, headers={"Retry-After": "1"}), page("home")]
    add(site.origin)
    assert site.visits[-1].at - site.visits[-2].at >= 1
    assert texts() == [about("home")]


def test_a_long_retry_after_puts_the_visit_off_without_holding_a_worker(site):
    site["/"] = [Reply(503, headers={"Retry-After": "36000"}), page("home")]
    source = add(site.origin)
    assert visits.standing(source).resumes > timezone.now() + timedelta(hours=9.9)
    add(site.origin)
    assert site.asked() == ["/"]
    Host.objects.update(ready=timezone.now())
    Job.objects.update(due=None)
    do_jobs()
    assert texts() == [about("home")]


def test_pages_that_go_wrong_do_not_stop_the_rest(site):
    site["/"] = page("home", "loop", "error", "cut", "file", "binary", "z")
    site["/loop"], site["/error"], site["/file"] = redirect("/loop"), Reply(500), redirect("file:///notes.txt")
    site["/cut"] = Reply(200, page("cut"), {"Content-Length": "9999"})
    site["/binary"], site["/z"] = Reply(200, bytes(range(256)), {"Content-Type": "image/x"}), page("z")
    add(site.origin, crawl=True)
    assert texts() == [about("home"), about("z")]
    said = {"loop": "limit of 5", "error": "500", "cut": "stopped", "file": "not an http", "binary": "not in a format"}
    assert {name: words for name, words in said.items() if words not in reason(name)} == {}


def test_a_page_that_crashes_the_job_is_passed_over(site):
    site["/"], site["/z"] = page("home", "bad", "z"), page("z")
    source = add(site.origin, budget=1)
    Source.objects.update(budget=3)
    source.refresh_from_db()
    frontier.extend(source)
    job = Job(kind="crawl", arguments={"source": source.pk}, step=str(Page.objects.get(url=site / "bad").pk))
    crawling.give_up(State.get(), job, "its process exited")
    do_jobs()
    assert outcomes() == {"": "read", "bad": "failed", "z": "read"}


def test_loopback_is_refused_unless_the_setting_allows_it(site, settings):
    site["/"] = page("home")
    visits.add_url(site.origin)
    settings.NELL_ALLOW_PRIVATE = []
    with pytest.raises(InputError, match="NELL_ALLOW_PRIVATE"):
        visits.add_url(site / "other")
    do_jobs()
    assert "NELL_ALLOW_PRIVATE" in File.objects.get().reason
    assert site.visits == []


@pytest.mark.parametrize("path", ["/", "/robots.txt", "feed"])
def test_nothing_leads_on_to_an_address_that_is_not_allowed(site, path):
    try:
        other = Website("127.0.0.2")
    except OSError:
        pytest.skip("this system has one loopback address")
    with other:
        other["/"] = page("secret")
        if path == "feed":
            site["/"] = rss("x").replace("/x", other.origin)
        else:
            site[path] = redirect(other.origin)
        add(site.origin)
    assert (other.visits, texts()) == ([], [])
    assert "private or loopback" in File.objects.get().reason


def test_a_visit_to_an_unchanged_site_changes_nothing(site):
    site["/"], site["/plain"] = page("home", "plain", "dated"), Reply(200, page("plain"), {"ETag": ""})
    site["/dated"] = Reply(200, page("dated"), {"ETag": "", "Last-Modified": "Fri, 01 Jan 2021 00:00:00 GMT"})
    assert add(site.origin, crawl=True).due > timezone.now() + timedelta(hours=23)
    before = State.get().sequence, list(File.objects.values())
    site.asked()
    revisit()
    _, home, _, dated = site.visits
    assert (home.status, dated.headers["If-Modified-Since"]) == (304, "Fri, 01 Jan 2021 00:00:00 GMT")
    assert (State.get().sequence, list(File.objects.values())) == before


def test_new_markup_round_the_same_text_changes_no_text(site):
    site["/"] = [page("home"), page("home", head="<script>tick = 2</script>")]
    add(site.origin)
    sequence = State.get().sequence
    revisit()
    assert (File.objects.get().outcome, State.get().sequence) == ("read", sequence)


def test_a_changed_page_replaces_its_text_a_deleted_one_loses_it_and_an_outage_keeps_it(site, home):
    site["/"] = [page("home", "gone", "down"), page("new home", "down", "fresh")]
    site["/gone"], site["/down"], site["/fresh"] = [page("gone"), Reply(410)], [page("down"), Reply(502)], page("fresh")
    add(site.origin, crawl=True)
    revisit()
    assert texts() == [about("down"), about("fresh"), about("new home")]
    assert Document.objects.count() == 3
    assert not list(home.glob("corpus/downloads/*"))
    site["/down"] = page("down")
    for _ in range(visits.MOST_FAILURES):
        revisit()
    assert outcomes() == dict.fromkeys(["", "down", "fresh"], "read")
    assert Page.objects.count() == 3


def test_a_version_is_not_claimed_of_a_redirects_new_target(site):
    site["/"] = [redirect("/a"), redirect("/b")]
    site["/a"], site["/b"] = Reply(200, page("a"), {"ETag": '"1"'}), Reply(200, page("b"), {"ETag": '"1"'})
    add(site.origin)
    revisit()
    assert texts() == [about("b")]


def test_an_index_of_sitemaps_is_opened_only_as_far_as_the_budget_goes(site):
    site["/index"] = sitemap(site, "sitemapindex", one="", two="", three="")
    site["/one"] = Reply(200, gzip.compress(sitemap(site, a="", b="").encode()), {"Content-Type": "application/gzip"})
    site["/two"] = Reply(200, f"{site / 'c'}\r\n{site / 'd'}\r\n", {"Content-Type": "text/plain"})
    for name in "abcd":
        site[f"/{name}"] = page(name, "unlisted")
    assert visits.standing(add(site / "index", budget=3)).form == "sitemap"
    assert site.asked() == ["/index", "/one", "/a", "/b", "/two", "/c"]
    assert texts() == [about(name) for name in "abc"]


def test_a_sitemaps_dates_say_which_pages_to_ask_for_again(site):
    site["/map"] = [sitemap(site, a=2020, b=2020, c=2020), sitemap(site, a=2020, b=2021, d=2021)]
    site["/a"], site["/d"] = page("a"), page("d")
    site["/b"], site["/c"] = [page("b"), page("b again")], [page("c"), Reply(404)]
    add(site / "map")
    site.asked()
    revisit()
    assert site.asked() == ["/map", "/b", "/c", "/d"]
    assert texts() == [about("a"), about("b again"), about("d")]


def test_a_feed_brings_its_new_entries_each_hour_and_keeps_the_old(site):
    site["/feed"] = [rss("a", "b"), rss("c", "d", "a")]
    for name in "abcd":
        site[f"/{name}"] = page(name, "unlisted")
    assert add(site / "feed", budget=2).due < timezone.now() + timedelta(minutes=61)
    site.asked()
    revisit()
    assert site.asked() == ["/feed", "/c", "/d"]
    assert texts() == [about(name) for name in "abcd"]


def test_a_feed_whose_entries_have_no_pages_is_read_itself(site):
    items = "".join(f"<item><title>N</title><description>{about(name)}</description></item>" for name in "ab")
    site["/feed"] = Reply(200, f"<rss><channel>{items}</channel></rss>", {"Content-Type": "application/rss+xml"})
    add(site / "feed")
    assert texts() == [about("a"), about("b")]


def test_the_text_field_of_a_download_can_be_chosen(site):
    rows = [{"left": about(f"the left of {n}"), "right": about(f"the right of {n}")} for n in range(3)]
    site["/rows"] = Reply(200, json.dumps(rows), {"Content-Type": "application/json"})
    add(site / "rows")
    uploads.choose_text_field(File.objects.get(), "right")
    do_jobs()
    assert (File.objects.get().outcome, texts()) == ("read", [row["right"] for row in rows])


def test_a_removed_page_stays_out_however_it_changes(site):
    site["/"] = [page("home", "a", "b"), page("new home", "a", "b")]
    site["/a"], site["/b"] = [page("a"), page("a again")], [page("b"), page("b again")]
    add(site.origin, crawl=True)
    removal.remove_documents([Occurrence.objects.get(url=site / "a").document_id])
    removal.remove_files(File.objects.filter(path=site / "b"))
    site.asked()
    revisit()
    assert (site.asked(), texts()) == (["/"], [about("new home")])


def test_removing_a_source_in_mid_visit_stops_it_and_leaves_no_download(site, home):
    site["/"], site["/a"] = page("home", "a", "b"), page("a")
    source = visits.add_url(site.origin, Options(crawl=True))

    def remove_once_home_is_fetched(step):
        if File.objects.exists():
            removal.remove_source(source)

    with pytest.raises(leases.LeaseLostError):
        crawling.crawl(leases.claim(Job.objects.get().pk), remove_once_home_is_fetched)
    assert (site.asked(), Page.objects.count(), list(home.glob("corpus/downloads/*"))) == (["/"], 0, [])
