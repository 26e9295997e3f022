"""MediaWiki XML dumps: the latest revision of each article, streamed."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from learners.corpus.formats.catalogue import admit
from learners.corpus.formats.composer import Composer
from learners.corpus.formats.file import File
from learners.corpus.formats.outcomes import Item, Skipped
from learners.corpus.formats.wikitext import compose
from learners.corpus.formats.xml import closed_elements
from learners.errors import InputError


def read(file: File) -> Iterator[Item]:
    site, markup, date, others = "", "", "", 0
    for path, element, parent in closed_elements(file):
        if path[-1] == "base":
            site = (element.text or "").rpartition("/")[0]
        elif path[-1] == "revision" and parent is not None:
            if (stamp := element.findtext("{*}timestamp", "")) >= date:
                markup, date = element.findtext("{*}text", ""), stamp
            parent.remove(element)
        elif path[-1] == "page" and parent is not None:
            title = element.findtext("{*}title", "")
            if element.findtext("{*}ns", "0") != "0" or re.match(r"(?i)\s*#redirect", markup):
                others += 1
            else:
                url = f"{site}/{quote(title.replace(' ', '_'))}" if site else ""
                composer, name = Composer(title), f"{file.name}, {title}"
                try:
                    compose(markup, composer)
                    yield admit(composer.document(date[:10], element.findtext("{*}id", ""), url), name)
                except InputError as error:
                    yield Skipped(name, str(error))
            markup = date = ""
            parent.remove(element)
    if others:
        yield Skipped(file.name, f"Redirects and other pages that are not articles: {others:,}.")
