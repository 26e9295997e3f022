"""Beliefs out, as a stream of bytes. A new format is one function and one line in `FORMATS`."""

from collections.abc import Collection, Generator
from typing import NamedTuple

from django.db.models import Q
from django.utils.module_loading import import_string

from kb import concepts
from kb.consistency import frozen
from kb.models import HELD, Belief, Predicate, Status
from kb.models.beliefs import BeliefQuerySet
from kb.ontology.definition import did_you_mean
from learners.errors import InputError

FEW = 5000


class Format(NamedTuple):
    writer: str
    """A function from beliefs to bytes. It is named and not imported, so that only its users pay for its imports."""
    content_type: str
    description: str


FORMATS = {
    "tsv": Format("frames.tsv", "text/tab-separated-values; charset=utf-8", "A row for each belief, for programs."),
    "csv": Format(
        "frames.csv",
        "text/csv; charset=utf-8",
        "For a spreadsheet: the best sentence, and a column for your verdicts.",
    ),
    "jsonl": Format("jsonl.write", "application/x-ndjson", "Each belief with all its evidence."),
    "parquet": Format("frames.parquet", "application/vnd.apache.parquet", "For pandas, Polars or DuckDB."),
    "nt": Format("triples.ntriples", "application/n-triples", "RDF a line at a time, with the ontology in OWL."),
    "ttl": Format("triples.turtle", "text/turtle; charset=utf-8", "The same RDF, shorter and easier to read."),
    "graphml": Format("graphml.write", "application/graphml+xml", "For Gephi, Cytoscape or NetworkX."),
    "nell": Format(
        "nell.write", "text/tab-separated-values; charset=utf-8", "The 13 columns of Carnegie Mellon's NELL."
    ),
}


class Filters(NamedTuple):
    concept: str = ""
    """The id of the subject or of the object."""
    min_confidence: float = 0
    max_confidence: float = 1
    iteration: int | None = None
    """The one that promoted it."""


ANY = Filters()


def export(
    format: str, statuses: Collection[str] = (), predicates: Collection[str] = (), filters: Filters = ANY
) -> Generator[bytes]:
    """A mistake is raised now, before any byte. All that is then written is from one moment."""
    if format.lower() not in FORMATS:
        raise InputError(f"There is no format {format!r}. The formats are: {', '.join(FORMATS)}.")
    write = import_string(f"{__name__}.{FORMATS[format.lower()].writer}")
    beliefs = select(statuses, predicates, filters)

    def chunks() -> Generator[bytes]:
        with frozen():
            yield from filter(None, write(beliefs))

    return chunks()


def statuses_of(asked: Collection[str]) -> set[str]:
    """By default what NELL holds; `all` is every status."""
    wanted = {status.lower() for status in asked} or set(HELD)
    if unknown := sorted(wanted - {"all", *Status.values}):
        raise InputError(f"There is no status {unknown[0]!r}. Choose from: all, {', '.join(Status.values)}.")
    return set(Status.values) if "all" in wanted else wanted


def predicate_ids(asked: Collection[str]) -> list[int]:
    """By default, all."""
    ids = dict(Predicate.objects.live().values_list("name", "pk"))
    if unknown := sorted(set(asked) - ids.keys()):
        raise InputError(f"The ontology has no predicate {unknown[0]!r}.{did_you_mean(unknown[0], ids)}")
    return sorted({ids[name] for name in asked or ids})


def few_promoted(iteration: int | None) -> bool:
    """If so, it is quicker to fetch them and sort them than to look for them among all the beliefs in order."""
    return iteration is not None and not Belief.objects.filter(promoted=iteration)[FEW:].exists()


def select(statuses: Collection[str] = (), predicates: Collection[str] = (), filters: Filters = ANY) -> BeliefQuerySet:
    """They come by predicate, the surest first."""
    wanted, current = statuses_of(statuses), Belief.objects.current()
    if wanted == set(Status.values):
        beliefs = current.exclude(status="")
    else:
        beliefs = Belief.objects.held() if wanted == set(HELD) else current.filter(status__in=wanted)
    if predicates:
        beliefs = beliefs.filter(predicate__in=predicate_ids(predicates))
    if filters.concept:
        if not (concept := concepts.find(filters.concept)):
            raise InputError(f"There is no concept with the id {filters.concept!r}.")
        beliefs = beliefs.filter(Q(subject=concept) | Q(object=concept))
    if filters.min_confidence > 0:
        beliefs = beliefs.filter(confidence__gte=filters.min_confidence)
    if filters.max_confidence < 1:
        beliefs = beliefs.filter(confidence__lte=filters.max_confidence)
    if filters.iteration is not None:
        promoted = Belief.objects.filter(promoted=filters.iteration)
        beliefs = beliefs.filter(pk__in=promoted) if few_promoted(filters.iteration) else beliefs & promoted
    return beliefs.order_by("predicate_id", "-confidence", "subject_id", "object_id")
