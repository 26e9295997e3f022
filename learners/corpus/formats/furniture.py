"""Running heads, footers and page numbers: lines at the edge of a page that recur on other pages."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, takewhile

EDGE_LINES = 3
MIN_PAGES = 3  # A chapter's running head may not last longer.
_PAGE_NUMBER = re.compile(r"[-–— ]*(page )?(#|[ivx]{1,5})( ?(of|/) ?#)?[-–— ]*")


def furniture(pages: Sequence[Sequence[str]]) -> list[set[int]]:
    """For each page, given as its lines from top to bottom, the places of the lines that are furniture."""
    edges = []
    for page in pages:
        for order in (range(len(page)), reversed(range(len(page)))):
            filled = islice((at for at in order if page[at].strip()), EDGE_LINES)
            edges.append([(at, _shape(page[at])) for at in filled])
    pairs = list(zip(edges[::2], edges[1::2], strict=True))
    counts = Counter(shape for top, bottom in pairs for shape in {shape for _, shape in top + bottom})
    needed = max(2, min(MIN_PAGES, len(pages)))

    def recurs(line: tuple[int, str]) -> bool:
        return counts[line[1]] >= needed or _PAGE_NUMBER.fullmatch(line[1]) is not None

    found = [{at for edge in pair for at, _ in takewhile(recurs, edge)} for pair in pairs]
    # Where every line recurs, they are the content.
    if all(
        at in places or not line.strip()
        for page, places in zip(pages, found, strict=True)
        for at, line in enumerate(page)
    ):
        return [set() for _ in pages]
    return found


def _shape(line: str) -> str:
    """A line without its numbers, unless it is a sentence or a row of figures, whose numbers matter."""
    line = " ".join(line.lower().split())
    shape = re.sub(r"\d+", "#", line)
    return line if (line.endswith(".") or shape.count("#") > 2) and "page #" not in shape else shape
