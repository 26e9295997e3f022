"""A header, then a row for each belief, with tabs between cells and CSV's quoting."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from kb import bulk
from kb.exports.cells import escape
from kb.models.beliefs import BeliefQuerySet

HEADER = ("subject", "predicate", "object", "confidence", "status", "subject_id", "object_id")
_COLUMNS = ("subject__name", "predicate__name", "object__name", "confidence", "status", "subject_id", "object_id")


def write(beliefs: BeliefQuerySet) -> Iterator[bytes]:
    yield _lines([HEADER])
    for batch in bulk.batches(beliefs.values_list(*_COLUMNS).iterator(bulk.BATCH)):
        yield _lines(
            (
                escape(subject),
                predicate,
                escape(object or ""),
                f"{confidence:.4f}",
                status,
                escape(id),
                escape(other or ""),
            )
            for subject, predicate, object, confidence, status, id, other in batch
        )


def _lines(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue().encode()
