"""Which links a source spends its budget on.

Each page keeps the links that have not been followed. The page with the most merit gives up its links first: merit is
the summed confidence of the beliefs that cite it. Until there are beliefs, that makes the crawl breadth-first.
"""

from collections import Counter
from collections.abc import Sequence

from django.db.models import Q

from kb import bulk
from kb.models import Belief, Occurrence, Page, Reasons, Source, State
from kb.sources.web import visits
from learners.outcome import Stance
from learners.web import robots, urls
from learners.web.links import Form, Leads, Link

AT_ONCE = 20
"""Links taken from a page before the best page is chosen again, since an iteration may have ended."""
MOST_LINKS = 50_000
"""Kept from one answer. A sitemap may have no more."""
MOST_SITEMAPS = 5000
DEEPEST_INDEX = 3


def note_links(source: Source, page: Page, leads: Leads, rules: str) -> None:
    """Set the page's links to those that are new, and want again the listed pages that have changed."""
    links, scope = leads.links[:MOST_LINKS], source.scope
    if leads.form == Form.PAGE:
        start = page if page.depth == 0 else visits.start_of(source)
        links = links if source.crawl and start.form == Form.PAGE else []
        scope = scope or urls.folder(start.landing)
        # Most pages link to some that robots may not read, and those should not use up the budget.
        links = [each for each in links if urls.origin(each.url) != page.origin or robots.allows(rules, each.url)]
    else:
        _restamp(source, page, leads)
    if scope and leads.form != Form.INDEX:
        links = [link for link in links if urls.within(link.url, scope)]
    page.form = leads.form
    new = _unknown(source, links)
    if leads.form == Form.FEED:  # Entries that waited for the budget may have left the feed since.
        listed = {link.url for link in new}
        new += [Link(url, stamp) for url, stamp in page.links or () if url not in listed]
    page.links = new[:MOST_LINKS] or None


def in_scope(source: Source, page: Page, url: str) -> bool:
    """Whether the page may be asked for at this URL: its own, or one that it redirects to.

    The source's own address, and what a feed or sitemap lists, may redirect anywhere.
    """
    if page.depth == 0 or page.form != Form.PAGE:
        return True
    if (start := visits.start_of(source)).form != Form.PAGE:
        return not source.scope or urls.within(page.url, source.scope)
    return source.crawl and urls.within(url, source.scope or urls.folder(start.landing))


def extend(source: Source) -> bool:
    """Want some more pages. Returns False if there are no more links, or no more budget. Under the lock."""
    room = _room(source)
    # Sitemaps are opened one at a time, so that an index of thousands costs only the ones that the budget reaches.
    order = ("-merit", "depth", "pk") if visits.start_of(source).form == Form.PAGE else ("-depth", "pk")
    if room <= 0 or not (parent := source.pages.filter(links__isnull=False).order_by(*order).first()):
        return False
    links, form, most = [Link(*each) for each in parent.links or ()], Form.PAGE, min(room, bulk.BATCH)
    if parent.form == Form.PAGE:
        links, most = _unknown(source, links), min(room, AT_ONCE)
    elif parent.form == Form.INDEX:
        form, most = Form.SITEMAP, 1
        if parent.depth >= DEEPEST_INDEX or source.pages.exclude(form=Form.PAGE).count() >= MOST_SITEMAPS:
            links = []
    heritage = {"source": source, "parent": parent.pk, "depth": parent.depth + 1, "form": form}
    Page.objects.bulk_create(
        Page(url=url, landing=url, origin=urls.origin(url), stamp=stamp if form == Form.PAGE else "", **heritage)
        for url, stamp in _unknown(source, links[:most])
    )
    parent.links = links[most:] or None
    parent.save(update_fields=["links"])
    return True


def rank(source: Source) -> None:
    """Bring the pages' merit up to the published iteration, if there is a choice that it could decide."""
    iteration = State.get().iteration
    waiting = source.pages.filter(links__isnull=False, form=Form.PAGE)
    if source.ranked == iteration or not waiting.exists() or _room(source) <= 0:
        return
    homes: dict[str, list[str]] = {}
    for key, url in Occurrence.objects.filter(file__source=source).values_list("document", "file__path"):
        homes.setdefault(key, []).append(url)
    merits: Counter[str] = Counter()
    for confidence, explanation in Belief.objects.held().values_list("confidence", "explanation").iterator(bulk.BATCH):
        cited = {each.document for each in Reasons.read(explanation).evidence if each.stance == Stance.ASSERTS}
        merits.update({url: confidence for key in cited for url in homes.get(key, ())})
    changed = [
        Page(pk=id, merit=merits[url])
        for id, url, merit in waiting.values_list("pk", "url", "merit")
        if merit != merits[url]
    ]
    Page.objects.bulk_update(changed, ["merit"], batch_size=200)
    Source.objects.filter(pk=source.pk).update(ranked=iteration)


def _room(source: Source) -> int:
    pages = source.pages.filter(form=Form.PAGE)
    if visits.start_of(source).form == Form.FEED:
        pages = pages.filter(found__gte=source.visited)
    return source.budget - pages.count()


def _unknown(source: Source, links: Sequence[Link]) -> list[Link]:
    known: set[str] = set()
    for batch in bulk.batches((link.url for link in links), 500):
        known.update(*source.pages.filter(Q(url__in=batch) | Q(landing__in=batch)).values_list("url", "landing"))
        known.update(source.exclusions.filter(what__in=batch).values_list("what", flat=True))
    return [link for link in links if link.url not in known]


def _restamp(source: Source, listing: Page, leads: Leads) -> None:
    """A page that has left its sitemap loses its stamp, so it is asked for, and found gone if it is."""
    stamps = dict(leads.links)
    listed = source.pages.filter(parent=listing.pk, form=Form.PAGE)
    for id, url, stamp in list(listed.values_list("pk", "url", "stamp")):
        if stamp != (said := stamps.get(url, stamp if leads.form == Form.FEED else "")):
            Page.objects.filter(pk=id).update(stamp=said, wanted=True)
