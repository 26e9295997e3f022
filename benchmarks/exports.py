"""Downloads, API pages, imports and backups on a large invented knowledge base.

    python -m benchmarks.exports [BELIEFS] [--formats tsv,csv,...]

It uses a temporary NELL_HOME. To measure PostgreSQL, set DATABASE_URL to an empty database. The peer of the TSV is the
database's own shell, `sqlite3` or `psql`, writing the rows of the same query.
"""

import argparse
import os
import random
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import django

from benchmarks.publishing import ONTOLOGY
from benchmarks.running import Cost, cost, here
from learners.snapshot import concept_id

TERMS = 50_000


def fill(size: int) -> None:
    """Two names to three beliefs. A third are approved, and so tie at a confidence of 1."""
    from django.db import connection, transaction

    from kb import bulk
    from kb.models import Belief, Concept, Name, Predicate

    chance, predicates = random.Random(0), list(Predicate.objects.live())
    ids = [concept_id(f"Name {n}") for n in range(2 * size // 3)]

    def beliefs() -> Iterator[tuple[Any, ...]]:
        for n in range(size):
            predicate = predicates[(n % len(ids) + n // len(ids)) % len(predicates)]
            object = chance.choice(ids[:2000]) if predicate.is_relation else None
            ruling = "approved" if n % 3 == 0 else ""
            yield predicate.pk, ids[n % len(ids)], object, 0, "believed", ruling, chance.uniform(0.8, 1), "", 0

    with transaction.atomic():
        for batch in bulk.batches(enumerate(ids)):
            bulk.insert(Concept, "id name sense mentions", [(id, f"Name {n}", "", 1) for n, id in batch])
            bulk.insert(Name, "concept_id text folded", [(id, f"Name {n}", f"name {n}") for n, id in batch])
        columns = "predicate_id subject_id object_id since learned ruling probability explanation digest"
        for rows in bulk.batches(beliefs()):
            bulk.insert(Belief, columns, rows)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # As its autovacuum would within a minute.


def own_dump() -> Cost:
    from django.db import connection

    from kb import exports
    from kb.exports.records import COLUMNS

    query = str(exports.select().values_list(*COLUMNS).query)
    if connection.vendor == "sqlite":
        return cost("sqlite3", "-csv", "-separator", "\t", connection.settings_dict["NAME"], query)
    return cost("psql", os.environ["DATABASE_URL"], "-c", f"COPY ({query}) TO STDOUT (FORMAT csv, DELIMITER E'\\t')")


def pages() -> None:
    from django.test import Client

    from kb import access, exports
    from kb.changes import CLAIM_ORDER
    from nellweb.api.parameters import sealed

    access.make_browsing_public(True)
    client = Client(headers={"host": "localhost"})

    clock = time.perf_counter if os.environ.get("DATABASE_URL") else time.process_time  # A server works elsewhere.

    def milliseconds(**query: Any) -> float:
        times = []
        for _ in range(15):
            started = clock()
            assert client.get("/api/v1/beliefs", query).json()["items"]
            times.append(1000 * (clock() - started))
        return median(times)

    surest = ("predicate_id", "-confidence", "id")
    lists: list[tuple[dict[str, Any], Sequence[str]]] = [
        ({}, surest),
        ({"order": "claim"}, CLAIM_ORDER),
        ({"status": ["all"]}, ("predicate_id", "status", "-confidence", "id")),
        ({"status": ["approved"]}, surest),
        ({"predicate": ["category3"]}, surest),
    ]
    for query, order in lists:
        rows = exports.select(query.get("status", ()), query.get("predicate", ())).order_by(*order)
        keys, length = rows.values_list(*(each.lstrip("-") for each in order)), rows.count()
        cursors = ["", *(sealed(keys[at], f"Belief {' '.join(order)}") for at in (length // 2, length - 102))]
        times = " / ".join(f"{milliseconds(**query, cursor=cursor):.1f}" for cursor in cursors)
        print(f"a page at the start / middle / end, {query}: {times} ms", flush=True)


def measure(size: int, formats: list[str], folder: Path) -> None:
    from kb import exports, install
    from kb.ontology import updates
    from kb.ontology.definition import Definition

    install.prepare()
    updates.apply(Definition(ONTOLOGY))
    fill(size)
    peers, ours = zip(*((own_dump(), here("export")) for _ in range(3)), strict=True)
    print(f"own dump {min(peers)}\ntsv      {min(ours)}")
    best, peer = min(ours), min(peers)
    print(f"ratio    {best.wall / peer.wall:.2f} by the clock, {best.cpu / peer.cpu:.2f} by the client's CPU")
    for format in formats or list(exports.FORMATS)[1:]:
        print(f"{format:8} {here('export', '--format', format)}", flush=True)
    pages()
    print(f"backup   {here('backup', folder / 'nell.zip')}", flush=True)
    print(f"restore  {here('restore', folder / 'nell.zip', '--replace')}", flush=True)
    terms = (f"T{n},Term {n},Synonym {n}|TRM{n},category{n % 24}\n" for n in range(TERMS))
    (folder / "terms.csv").write_text("".join(["id,name,synonyms,category\n", *terms]))
    print(f"import of {TERMS:,} terms {here('import', folder / 'terms.csv')}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("beliefs", type=int, nargs="?", default=1_000_000)
    parser.add_argument("--formats", type=lambda text: text.split(","), default=[])
    chosen = parser.parse_args()
    if not shutil.which(shell := "psql" if os.environ.get("DATABASE_URL") else "sqlite3"):
        sys.exit(f"Install {shell} first.")
    with TemporaryDirectory() as scratch:
        os.environ |= {"NELL_HOME": f"{scratch}/home", "NELL_STORE": "", "DJANGO_SETTINGS_MODULE": "nellweb.settings"}
        django.setup()
        measure(chosen.beliefs, chosen.formats, Path(scratch))
