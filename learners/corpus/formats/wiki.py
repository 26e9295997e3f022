"""MediaWiki XML dumps: the latest revision of each article, streamed."""

import re
from collections.abc import Iterator
from urllib.parse import quote
from xml.etree.ElementTree import Element

from learners.corpus.formats.catalogue import admit
from learners.corpus.formats.composer import Composer
from learners.corpus.formats.file import File
from learners.corpus.formats.outcomes import Item, Skipped
from learners.corpus.formats.wikitext import compose
from learners.corpus.formats.xml import growing_tree, local, take_closed
from learners.errors import InputError


def read(file: File) -> Iterator[Item]:
    site, others = "", 0
    for top in growing_tree(file):
        for element in take_closed(top, ("mediawiki",)):
            if local(element.tag) == "siteinfo":
                site = element.findtext("{*}base", "").rpartition("/")[0]
            elif local(element.tag) == "page":
                if article := _article(element, site, file):
                    yield article
                else:
                    others += 1
        for page in top.iterfind("*/{*}page"):  # The one that is open, whose history may be longer than memory.
            for revision in sorted(page.findall("{*}revision")[:-1], key=_stamp)[:-1]:
                page.remove(revision)
    if others:
        yield Skipped(file.name, f"Redirects and other pages that are not articles: {others:,}.")


def _article(page: Element, site: str, file: File) -> Item | None:
    latest = max(reversed(page.findall("{*}revision")), key=_stamp, default=page)
    title, markup = page.findtext("{*}title", ""), latest.findtext("{*}text", "")
    if page.findtext("{*}ns", "0") != "0" or re.match(r"(?i)\s*#redirect", markup):
        return None
    url = f"{site}/{quote(title.replace(' ', '_'))}" if site else ""
    composer, name = Composer(title), f"{file.name}, {title}"
    try:
        compose(markup, composer)
    except InputError as error:
        return Skipped(name, str(error))
    return admit(composer.document(_stamp(latest)[:10], page.findtext("{*}id", ""), url), name)


def _stamp(revision: Element) -> str:
    return revision.findtext("{*}timestamp", "")
