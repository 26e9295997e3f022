"""A concept's neighbourhood, laid out for `concepts/graph.html`: categories above it, and relations on either side."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from django.urls import reverse
from django.utils.text import Truncator

from kb.browsing.lists import taking_turns
from kb.models import Belief, Concept
from learners.ontology import words_of
from nellweb.site.references import claim_url

MOST_CATEGORIES = 5
MOST_NEIGHBOURS = 14
SIDE, ROW, CATEGORY_GAP = 290, 46, 150
"""From the centre to a column, between a column's nodes, and between categories."""
LETTER, LONGEST_LABEL = 7.4, 20


class Node(NamedTuple):
    x: float
    y: float
    label: str
    title: str
    url: str
    style: str = ""

    @property
    def width(self) -> float:
        return round(len(self.label) * LETTER * (1.2 if self.style == "centre" else 1) + 26)


class Link(NamedTuple):
    start: tuple[float, float]
    end: tuple[float, float]
    label_at: tuple[float, float]
    label: str
    belief: Belief

    @property
    def url(self) -> str:
        return claim_url(self.belief.claim)


class Graph(NamedTuple):
    nodes: list[Node]
    links: list[Link]
    top: float
    height: float


def neighbourhood(concept: Concept, beliefs: Sequence[Belief]) -> Graph | None:
    """The centre is at the origin. A neighbour is drawn once for each belief, so that no two links overlap."""
    held = [belief for belief in beliefs if belief.held]
    if not held:
        return None
    categories = [belief for belief in held if not belief.object][:MOST_CATEGORIES]
    relations = _varied([belief for belief in held if belief.object])
    rows = ceil(len(relations) / 2)
    reach = max(rows - 1, 0) * ROW / 2
    above = -max(reach + ROW, 2 * ROW)
    centre = _node(0, 0, concept.name, "", "centre")
    nodes, links = [centre], []
    for place, belief in enumerate(categories):
        x, name = (place - (len(categories) - 1) / 2) * CATEGORY_GAP, belief.predicate.name
        nodes.append(_node(x, above, name, reverse("predicate", args=[name]), "category"))
        links.append(Link((0, -15), (x, above + 16), (0, 0), "", belief))
    for side, column in ((1, relations[:rows]), (-1, relations[rows:])):
        for place, belief in enumerate(column):
            outgoing = belief.subject_id == concept.id
            other = belief.object if outgoing and belief.object else belief.subject
            y = (place - (len(column) - 1) / 2) * ROW
            nodes.append(node := _node(side * SIDE, y, other.name, reverse("concept", args=[other.id])))
            near, far = (side * (centre.width / 2 + 2), y / 14), (side * (SIDE - node.width / 2 - 2), y)
            middle = (round(0.4 * near[0] + 0.6 * far[0]), round(0.4 * near[1] + 0.6 * far[1]))
            label = Truncator(words_of(belief.predicate.name)).chars(LONGEST_LABEL)
            links.append(Link(*((near, far) if outgoing else (far, near)), middle, label, belief))
    top = (above if categories else -reach) - 35
    return Graph(nodes, links, top, reach + 35 - top)


def _node(x: float, y: float, name: str, url: str, style: str = "") -> Node:
    return Node(x, y, Truncator(name).chars(LONGEST_LABEL - 3 * (style == "category")), name, url, style)


def _varied(relations: list[Belief]) -> list[Belief]:
    """Every predicate gets a link before any gets a second."""
    chosen = taking_turns(relations, lambda belief: belief.predicate_id)[:MOST_NEIGHBOURS]
    return sorted(chosen, key=lambda belief: belief.predicate.position)
