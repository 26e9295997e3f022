"""RDF as NELL speaks it: the IRIs of its own things, and files of triples read into plain tuples.

An IRI derives from an id or a name alone, so it is the same in every export of every install.
"""

import re
from collections.abc import Iterator
from hashlib import blake2b
from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import quote, unquote
from xml.parsers import expat

from learners import tabular
from learners.decoding import decode
from learners.errors import InputError

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
XSD = "http://www.w3.org/2001/XMLSchema#"
NELL = "urn:nell:schema:"
PREDICATE = "urn:nell:predicate:"
CONCEPT = "urn:nell:concept:"
BELIEF = "urn:nell:belief:"
STANDARD = {"rdf": RDF, "rdfs": RDFS, "owl": OWL, "skos": SKOS, "xsd": XSD, "nell": NELL}
TYPE, LABEL = f"{RDF}type", f"{RDFS}label"

_EXTENSIONS = {".nt": "nt", ".nq": "nq", ".ttl": "ttl", ".trig": "trig", ".n3": "n3", ".jsonld": "jsonld"}
_OPENINGS = {
    "rdf": re.compile(r"<\?xml|<!DOCTYPE|<rdf:RDF"),
    "ttl": re.compile(r"(?i)(@?prefix\s+\S*:|@?base)\s*<"),
    "nt": re.compile(r'(<[^<>\s]+>|_:\S+)[ \t]*<[^<>\s]+>[ \t]*[<"_].*\.[ \t]*(\r|\n|#|$)'),
}
_CHARACTER = r"(?:[\w\-.~!$&'()*+,;=:@/?]|%[0-9A-Fa-f]{2})"
_IRI = re.compile(
    rf"(?!urn:nell:)(?:https?://[A-Za-z0-9.\-]+(?::[0-9]+)?(?=[/#?])|urn:){_CHARACTER}*(?:#{_CHARACTER}*)?"
)


class Triple(NamedTuple):
    line: int
    """In a format that has one to a line; else its place among the triples."""
    subject: str
    predicate: str
    object: str
    language: str | None
    """None if the object is a resource. For a literal, its language or nothing."""


def concept_iri(id: str) -> str:
    """An id that came from RDF is an IRI already."""
    return id if _IRI.fullmatch(id) else CONCEPT + quote(id, safe="")


def concept_id_of(iri: str) -> str:
    return unquote(iri.removeprefix(CONCEPT)) if iri.startswith(CONCEPT) else iri


def predicate_iri(name: str) -> str:
    return PREDICATE + quote(name, safe="")


def belief_iri(predicate: str, subject: str, object: str) -> str:
    return BELIEF + blake2b(f"{predicate}\0{subject}\0{object}".encode(), digest_size=12).hexdigest()


def local_name(iri: str) -> str:
    """What follows the namespace. A colon ends one only where no slash does: `dbr:Star_Trek:_Voyager` has both."""
    return unquote(re.split("[#/]" if "/" in iri or "#" in iri else ":", iri.rstrip("/#"))[-1])


def in_english(triple: Triple) -> bool:
    return triple.language is not None and triple.language.partition("-")[0] in ("", "en", "mul")


def syntax_of(content: bytes, name: str) -> str:
    """Its usual extension, or nothing if this is not RDF. What the file starts with wins over what it is called."""
    start = re.sub(r"\A(?:\s*#.*)*\s*", "", decode(content[: tabular.SAMPLE_CHARACTERS]))
    by_name = _EXTENSIONS.get(PurePath(name.lower().removesuffix(".gz")).suffix, "")
    by_start = next((syntax for syntax, opening in _OPENINGS.items() if opening.match(start)), "")
    return by_name if by_name and by_start in ("", "nt") else by_start


def triples(content: bytes, name: str, syntax: str) -> Iterator[Triple]:
    """A blank node is `_:` and its label."""
    import pyoxigraph as ox

    def text(node: object) -> str:
        return str(node) if isinstance(node, ox.BlankNode | ox.Triple) else node.value  # type: ignore[attr-defined]

    try:
        if syntax == "rdf":
            expat.ParserCreate().Parse(content, True)  # It refuses entities that swell without bound.
        source = decode(content)
        lines = (n for n, line in enumerate(re.split(r"\r\n?|\n", source), 1) if line.strip()[:1] not in ("", "#"))
        quads = ox.parse(source, ox.RdfFormat.from_extension(syntax), base_iri="urn:file:")
        for number, quad in enumerate(quads, 1):
            value = quad.object
            language = (value.language or "") if isinstance(value, ox.Literal) else None
            line = next(lines, number) if syntax in ("nt", "nq") else number
            yield Triple(line, text(quad.subject), quad.predicate.value, text(value), language)
    except (SyntaxError, expat.ExpatError) as error:
        raise InputError(f"{name} is not valid RDF: {getattr(error, 'msg', error)}") from error


def tabulated(content: bytes, name: str) -> Iterator[Triple]:
    """Triples as a table of three columns, with prefixed names such as `rdfs:domain`."""

    def expanded(cell: str) -> str:
        prefix, _, rest = cell.strip("<>").partition(":")
        return STANDARD[prefix] + rest if prefix in STANDARD and prefix != "nell" else cell.strip("<>")

    sheet = tabular.read_table(content, ("subject", "predicate", "object"), headerless=True, name=name)
    for line, (subject, predicate, object) in sheet:
        literal = expanded(predicate) == LABEL
        value = object.strip('"') if literal else expanded(object)
        yield Triple(line, expanded(subject), expanded(predicate), value, "" if literal else None)
