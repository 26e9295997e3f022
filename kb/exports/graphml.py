"""A directed graph. Concepts and categories are its nodes, and each belief is an edge: a category's leads to it."""

import re
from collections.abc import Iterator

from kb import bulk
from kb.exports import records
from kb.models import Predicate
from kb.models.beliefs import BeliefQuerySet

KEYS = {
    "node": {"name": "string", "label": "string", "kind": "string"},
    "edge": {"predicate": "string", "confidence": "double", "status": "string"},
}
CATEGORY = "category:"
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_SPECIAL = re.compile(r'[&<>"\x00-\x1f\ufffe\uffff]')


def write(beliefs: BeliefQuerySet) -> Iterator[bytes]:
    keys = [
        f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{type}"/>\n'
        for owner, types in KEYS.items()
        for name, type in types.items()
    ]
    yield b'<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    yield "".join([*keys, '<graph edgedefault="directed">\n']).encode()
    categories = Predicate.objects.filter(kind=Predicate.Kind.CATEGORY, pk__in=beliefs.order_by().values("predicate"))
    yield "".join(_node(CATEGORY + each.name, each.name, "category") for each in categories).encode()
    for concepts in bulk.batches(records.concepts_of(beliefs).values_list("id", "name").iterator(bulk.BATCH)):
        yield "".join(_node(id, name, "concept") for id, name in concepts).encode()
    for rows in records.batches(beliefs, ("predicate__name", "confidence", "status", "subject_id", "object_id")):
        yield "".join(
            f'<edge source="{_text(subject)}" target="{_text(object or CATEGORY + predicate)}">'
            f'<data key="predicate">{predicate}</data><data key="confidence">{confidence:.4f}</data>'
            f'<data key="status">{status}</data></edge>\n'
            for predicate, confidence, status, subject, object in rows
        ).encode()
    yield b"</graph>\n</graphml>\n"


def _node(id: str, name: str, kind: str) -> str:
    """Gephi and yEd show the `label`, and Cytoscape and igraph the `name`."""
    shown = _text(name)
    data = f'<data key="name">{shown}</data><data key="label">{shown}</data><data key="kind">{kind}</data>'
    return f'<node id="{_text(id)}">{data}</node>\n'


def _text(text: str) -> str:
    """XML has no way to write the other control characters."""
    return _SPECIAL.sub(lambda found: _ENTITIES.get(found[0], "\N{REPLACEMENT CHARACTER}"), text)
