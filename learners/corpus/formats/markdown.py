"""Markdown, by way of HTML. Front matter gives the title and date; fenced code is left out."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt

from learners.corpus.formats import html
from learners.corpus.formats.catalogue import admit
from learners.corpus.formats.file import File
from learners.corpus.formats.outcomes import Item

# Indented text is prose as often as it is code, so it is kept.
_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)\s*\n([\w-]+ ?[:=].*?)\n\1[ \t]*\n", re.DOTALL)
_FOOTNOTE_MARK = re.compile(r"(?m)^\[\^[\w-]+\]:|\[\^[\w-]+\]")


def read(file: File) -> Iterator[Item]:
    text, about = file.decode(file.whole()), {}
    if front := _FRONT_MATTER.match(text):
        about = {key.lower(): value.strip("\"' ") for key, value in re.findall(r"(?m)^(\w+) ?[:=](.*)", front[2])}
        text = text[front.end() :]
    markup = _PARSER.render(_FOOTNOTE_MARK.sub("", text))
    yield admit(html.parse(markup, about.get("title", ""), about.get("date", "")), file.name)
