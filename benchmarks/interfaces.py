"""The CPU time of every command, page and endpoint, on a small and on a large invented install.

    python -m benchmarks.interfaces [--sizes 10000 300000] [--keep FOLDER]

A size is a number of beliefs. With them come a file for every 20, and a verdict, an imported term, ten votes and ten
facts for every 100. It runs on SQLite, whose work counts in the process's own time. --keep leaves the published
beliefs for the next run. What has no row is listed at the end: `benchmarks.demo` times `nell demo`, and
`nell start` is `serve`, `add` and `proposals` in one.
"""

import argparse
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext, suppress
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import django
import psutil

from benchmarks import addresses, invented
from benchmarks.running import MANAGE, here, install
from benchmarks.tasks import header, row

BELIEF = 1234
"""The one that requests are about."""
ROUNDS = 5
WAITING = {"serve --port 0": "NELL is at", "scheduler": "Watching", "worker": "Waiting for jobs"}
"""Commands that run until they are stopped, and what each says once it is ready."""

Timings = dict[str, float]
"""CPU-milliseconds."""


def write_inputs(size: int) -> None:
    chance, few = random.Random(0), range(size // 100)
    Path("texts").mkdir()
    for number in range(size // 20):
        Path("texts", f"{number}.txt").write_text(invented.document(number).text.replace("school", f"school {number}"))
    judged = (invented.claim(BELIEF + 1 + 61 * number) for number in few)
    facts = [(chance.choice(few), chance.randrange(8), chance.choice(few)) for _ in range(5 * len(few))]
    tables = {
        "verdicts.csv": [
            "subject_id,predicate,object_id,verdict",
            *(f"{each.subject},{each.predicate},{each.object},yes" for each in judged),
        ],
        "terms.csv": ["id,name,category", *(f"T{n},Term {n},category{n % invented.CATEGORIES}" for n in few)],
        "votes.csv": [
            "a,b,c,d",
            *(",".join(str(n % 2 ^ (chance.random() < 0.2)) for _ in "abcd") for n in 10 * [*few]),
        ],
        "facts.tsv": [line for x, r, y in facts for line in (f"e{x}\tr{r}\te{y}", f"e{y}\tinverse{r}\te{x}")],
        "queries.tsv": [f"e{number}\tr1\t?" for number in few],
        "ontology.yaml": [invented.ontology_file()],
    }
    for name, lines in tables.items():
        Path(name).write_text("\n".join(lines) + "\n")


def commands(*lines: str) -> Timings:
    return {f"nell {line}": 1000 * here(*line.split()).cpu for line in lines}


def start_ups() -> Iterator[tuple[str, float]]:
    """Until it is ready. The broker is in memory, and learning is paused, so that none takes on other work."""
    for line, ready in WAITING.items():
        command, environment = [sys.executable, str(MANAGE), *line.split()], os.environ | {"REDIS_URL": "memory://"}
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
            next(said for said in process.stderr or () if ready in said)
            yield f"nell {line}", 1000 * sum(psutil.Process(process.pid).cpu_times()[:2])
            process.send_signal(signal.SIGTERM)


def ask(request: addresses.Request, headers: dict[str, str]) -> float:
    """A change is rolled back, so that each request meets the same install."""
    from django.contrib.auth.models import User
    from django.db import transaction
    from django.test import Client

    from nellweb.site.accounts import BACKEND

    client = Client(headers=headers)
    client.force_login(User.objects.get(username="admin"), BACKEND)
    sent: dict[str, Any] = {"content_type": "application/json"} if isinstance(request.body, str) else {}
    for value in request.body.values() if isinstance(request.body, dict) else ():
        with suppress(AttributeError):
            value.seek(0)
    with nullcontext() if request.method == "GET" else transaction.atomic():
        began = time.process_time()
        response = getattr(client, request.method.lower())(request.url, request.body or None, **sent)
        body, spent = response.getvalue(), time.process_time() - began
        if request.method != "GET":
            transaction.set_rollback(True)
    refused = any(each.level_tag == "error" for each in getattr(response.wsgi_request, "_messages", ()))
    if refused or (response.status_code >= 400 and not re.match("/setup/|/disputes/1", request.url)):
        raise RuntimeError(f"{request.method} {request.url} answered {response.status_code}: {body[:300]!r}")
    return 1000 * spent


def requests() -> tuple[Timings, list[str]]:
    """And the routes that none of them reached."""
    from django.contrib.auth.models import User
    from django.urls import get_resolver, resolve

    from kb import tokens

    headers = {"Host": "localhost", "Authorization": f"Bearer {tokens.create(User.objects.get(username='admin'), 'b')}"}
    asked = addresses.everything(BELIEF)
    timings = {name: median(ask(each, headers) for _ in range(ROUNDS)) for name, each in asked.items()}
    reached = {resolve(each.url.partition("?")[0]).route for each in asked.values() if each.url != "/health"}
    return timings, sorted(set(routes(get_resolver().url_patterns)) - reached)


def routes(patterns: list[Any], prefix: str = "") -> Iterator[str]:
    for each in patterns:
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, f"{prefix}{each.pattern}")
        else:
            yield f"{prefix}{each.pattern}"


def publish(size: int) -> None:
    django.setup()
    invented.install(size)


def measure(size: int) -> tuple[Timings, list[str]]:
    django.setup()
    from django.contrib.auth.models import User
    from django.db import connection

    from kb.exports import FORMATS
    from kb.learning import runs
    from kb.models import Change

    write_inputs(size)
    User.objects.create_superuser("admin")
    timings = commands("--help", "status", "health", "ontology load ontology.yaml --replace", "ontology dump")
    timings |= commands("add texts", "add texts --every never", "status --files", "feedback verdicts.csv")
    timings |= commands("import terms.csv", "invite admin", "token create admin", "token list", "token revoke 1")
    timings |= commands(*(f"export --format {each}" for each in FORMATS))
    invented.propose()
    pages, missed = requests()
    runs.pause()
    timings |= dict(start_ups())
    runs.resume()
    for kind in (Change.Kind.IMPORT, Change.Kind.VERDICTS):
        batch = Change.objects.filter(kind=kind).earliest("pk").sequence
        timings[f"nell undo, {kind}"] = 1000 * here("undo", batch).cpu
    connection.close()
    timings |= commands("feedback verdicts.csv", "backup nell.zip", "restore nell.zip --replace")
    timings |= commands("learn --iterations 1", "proposals", "remove texts", "accuracy votes.csv")
    timings |= commands("rules mine facts.tsv -o rules", "rules predict facts.tsv rules queries.tsv")
    ours = {path.stem for path in MANAGE.parent.glob("nellweb/management/commands/[a-z]*.py")}
    return timings | pages, missed + [f"nell {each}" for each in ours - {re.split("[ ,]", n)[1] for n in timings}]


def at_size(size: int, kept: Path, scratch: Path) -> tuple[Timings, list[str]]:
    """Each step in a new process, whose settings name its install."""
    if not kept.exists():
        os.environ |= install(kept)
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            pool.submit(publish, size).result()
    os.environ |= install(shutil.copytree(kept, scratch / "home"))
    with ProcessPoolExecutor(1, get_context("spawn"), initializer=os.chdir, initargs=(scratch,)) as pool:
        return pool.submit(measure, size).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs=2, default=[10_000, 300_000])
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    os.environ |= {"DJANGO_SETTINGS_MODULE": "nellweb.settings", "NELL_ALLOW_PRIVATE": "127.0.0.1"}
    with TemporaryDirectory() as scratch:
        kept = (options.keep or Path(scratch)).resolve()
        (small, missed), (large, _) = (
            at_size(size, kept / f"beliefs-{size}", Path(scratch, f"work-{at}"))
            for at, size in enumerate(options.sizes)
        )
    header("CPU-ms", *(f"{size:,}" for size in options.sizes), "Ratio")
    for (name, few), many in zip(small.items(), large.values(), strict=True):
        row(re.sub(r"(?<=/)[0-9a-f]+(?=/|$)", "ID", name), f"{few:,.0f}", f"{many:,.0f}", f"{many / few:.1f}")
    print(f"\nNot measured: {', '.join(missed)}")


if __name__ == "__main__":
    main()
