"""Whether `nell serve` stays as fast and as small as it began, while a site that it follows keeps changing.

    python -m benchmarks.soak [CYCLES]

The site is on loopback, and tells of invented countries and their cities. In each cycle one page is deleted, one is
added and two are rewritten, all with names never seen before, so the corpus keeps its size while its content turns
over. The cycle ends when the server has fetched, indexed, compacted and settled. Last, the server is left idle.
"""

import json
import os
import random
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import django
import psutil

PAGES, SEED_PAGES, CITIES = 40, 8, 3
IDLE_SECONDS = 180
"""Long enough to hold several looks at a folder, which come once a minute."""
COUNTRY = [
    "{0} is a country with a long coast.",
    "The president of {0} signed the treaty.",
    "He was the ambassador to {0} for years.",
    "The government of {0} raised taxes.",
]
CITY = [
    "{1} is a city in {0}.",
    "The mayor of {1} opened a new school.",
    "They live in a suburb of {1} now.",
    "The city of {1} lies in the north of {0}.",
]


class Reading(NamedTuple):
    """Taken at the end of a cycle."""

    memory_mb: float
    """Resident, of the server and its learner."""
    all_memory_mb: float
    """With the children that fetch and index, which end after 30 idle seconds."""
    iteration_cpu_s: float
    iteration_wall_s: float
    store_mb: float
    database_mb: float
    shards: int
    documents: int
    beliefs: int


class Site:
    def __init__(self, folder: Path) -> None:
        self.folder, self.chance = folder, random.Random(0)
        self.clock = time.time() - 10**6
        self.pages = list(range(PAGES))
        self.seeds = [self.write(number) for number in self.pages][:SEED_PAGES]
        self.write_index()

    def change(self) -> None:
        (self.folder / f"{self.pages.pop(SEED_PAGES)}.html").unlink()
        self.pages.append(self.pages[-1] + 1)
        for number in [self.pages[-1], *self.chance.sample(self.pages[SEED_PAGES:-1], 2)]:
            self.write(number)
        self.write_index()

    def write(self, number: int) -> tuple[str, str]:
        country, cities = f"{self.name()}nia", [f"{self.name()}burg" for _ in range(CITIES)]
        sentences = [form.format(country) for form in COUNTRY]
        sentences += [form.format(country, city) for city in cities for form in CITY]
        self.save(f"{number}.html", f"<title>{country}</title><p>{' '.join(sentences)}</p>")
        return cities[0], country

    def write_index(self) -> None:
        links = "".join(f'<a href="{number}.html">more</a>' for number in self.pages)
        self.save("index.html", f"<nav>{links}</nav><p>This is a list of the countries that we know.</p>")

    def save(self, name: str, markup: str) -> None:
        self.clock += 1  # Last-Modified counts whole seconds.
        (self.folder / name).write_text(markup)
        os.utime(self.folder / name, (self.clock, self.clock))

    def name(self) -> str:
        return "".join(self.chance.choice("bdgklmprstvz") + self.chance.choice("aeiou") for _ in range(4)).title()

    def ontology(self) -> str:
        cities, countries = zip(*self.seeds, strict=True)
        relation = {"domain": "city", "range": "country", "functional": True, "seeds": self.seeds}
        categories = {"country": {"seeds": countries}, "city": {"seeds": cities}}
        return json.dumps({"categories": categories, "relations": {"cityIn": relation}})

    @contextmanager
    def served(self) -> Iterator[str]:
        class Quiet(SimpleHTTPRequestHandler):
            def log_message(self, format: str, *arguments: object) -> None:
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=str(self.folder))) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            yield f"http://127.0.0.1:{server.server_port}/"
            server.shutdown()


def total(server: psutil.Process, measure: Callable[[psutil.Process], float]) -> float:
    sum_ = 0.0
    for process in [server, *server.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            sum_ += measure(process)
    return sum_


def cpu(process: psutil.Process) -> float:
    """With that of its children that have ended."""
    return float(sum(process.cpu_times()[:4]))


def learner_of(server: psutil.Process) -> psutil.Process:
    return max(server.children(), key=lambda child: child.memory_info().rss)


def wait_until_settled(server: psutil.Process) -> None:
    from kb.learning import runs
    from kb.models import Job, Run, Source

    while Source.objects.filter(kind="web", due=None).exists() or Job.objects.open().exists() or runs.activity().due:
        if server.status() == psutil.STATUS_ZOMBIE:
            sys.exit("The server has stopped.")
        time.sleep(0.2)
    if failed := Run.objects.filter(status=Run.Status.FAILED).first():
        sys.exit(f"Learning failed: {failed.error}")


def cycle(site: Site, server: psutil.Process, home: Path) -> Reading:
    from kb.models import Belief, Iteration, Shard, Source, State
    from kb.sources import schedule

    learner, first = learner_of(server), State.get().iteration
    before = cpu(learner)
    site.change()
    schedule.visit(Source.objects.get(kind="web"))  # As the server would tomorrow.
    wait_until_settled(server)
    iterations = list(Iteration.objects.filter(number__gt=first))
    return Reading(
        (server.memory_info().rss + learner.memory_info().rss) / 1e6,
        total(server, lambda process: process.memory_info().rss) / 1e6,
        (cpu(learner) - before) / len(iterations),
        median((each.finished - each.started).total_seconds() for each in iterations),
        sum(path.stat().st_size for path in (home / "corpus").rglob("*") if path.is_file()) / 1e6,
        (home / "nell.sqlite3").stat().st_size / 1e6,
        Shard.objects.count(),
        State.get().documents,
        Belief.objects.held().count(),
    )


def soak(cycles: int, scratch: Path) -> None:
    home, pages, notes = scratch / "home", scratch / "site", scratch / "notes"
    pages.mkdir()
    notes.mkdir()
    (notes / "note.txt").write_text("This is a note in a folder, which the server also looks at.")
    site = Site(pages)
    (scratch / "ontology.yaml").write_text(site.ontology())
    os.environ.update(NELL_HOME=str(home), NELL_ALLOW_PRIVATE="127.0.0.1", NELL_CRAWL_DELAY="0")
    os.environ.update(DJANGO_SETTINGS_MODULE="nellweb.settings", DATABASE_URL="", REDIS_URL="")
    django.setup()
    nell = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]
    with site.served() as url:
        subprocess.run([*nell, "ontology", "load", scratch / "ontology.yaml"], check=True)
        subprocess.run([*nell, "add", notes, url, "--crawl"], check=True)
        with subprocess.Popen([*nell, "serve", "--port", "0"]) as process:
            try:
                server = psutil.Process(process.pid)
                wait_until_settled(server)
                readings = []
                for number in range(1, cycles + 1):
                    readings.append(cycle(site, server, home))
                    print(number, *(f"{value:.4g}" for value in readings[-1]), file=sys.stderr, flush=True)
                report(readings)
                before = total(server, cpu)
                time.sleep(IDLE_SECONDS)
                print(f"Idle: {(total(server, cpu) - before) / IDLE_SECONDS:.2%} of one core, over {IDLE_SECONDS} s")
            finally:
                process.terminate()


def report(readings: list[Reading]) -> None:
    """The median of each quarter of the cycles."""
    size = max(len(readings) // 4, 1)
    starts = range(0, len(readings), size)
    print(f"{'cycles':<18}", *(f"{f'{start + 1}-{start + size}':>9}" for start in starts))
    for name, values in zip(Reading._fields, zip(*readings, strict=True), strict=True):
        print(f"{name:<18}", *(f"{median(values[start : start + size]):>9.4g}" for start in starts), flush=True)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        soak(int(sys.argv[1]) if sys.argv[1:] else 200, Path(folder).resolve())
