"""How fast the site answers with a million beliefs, against ten thousand, when idle and while an iteration runs.

    python -m benchmarks.pages [--postgres URL] [--sizes 10000 1000000] [--keep FOLDER]

It publishes invented beliefs for real, serves them with the site's own server, and asks over HTTP as a signed-in
admin. With --postgres it makes a database of its own on that server. --keep leaves what it built, for the next run.
"""

import argparse
import os
import random
import re
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import fmean, quantiles
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from urllib.parse import urlencode, urlsplit

import django
import psutil

from benchmarks import addresses, invented

ROUNDS = 80
CSRF = "0" * 32
SPAWN = get_context("spawn")


class Timing(NamedTuple):
    wall: float
    cpu: float
    """Of the site's process, which on PostgreSQL leaves out the database's."""


class Visitor:
    """Asks for each page in turn, about something else each time."""

    def __init__(self, address: str, session: str, server: int, size: int) -> None:
        self._http, self._server = HTTPConnection(urlsplit(address).netloc), psutil.Process(server)
        self._headers = {"Cookie": f"sessionid={session}; csrftoken={CSRF}", "X-CSRFToken": CSRF}
        self._size, self._chance = size, random.Random()
        self.timings: dict[str, list[Timing]] = defaultdict(list)

    def tour(self) -> None:
        from nellweb.site.references import token

        self._http.close()  # The server drops a connection that has been idle.
        number = self._chance.randrange(self._size)
        for page, url in addresses.pages(number).items():
            self._ask(page, url)
        card = self._ask("review", "/review/")
        topic = re.findall(r'name="topic" value="([^"]*)"', card)[0].replace("&quot;", '"')
        self._ask("review, an answer", "/review/", {"topic": topic, "action": "no"})
        verdict = self._ask("a verdict", "/verdicts/", {"no": token(invented.claim(number))})
        for undo in re.findall(r'hx-post="(/history/\d+/undo/)"', verdict):
            self._ask("undo", undo, {})

    def take_timings(self) -> dict[str, list[Timing]]:
        taken, self.timings = self.timings, defaultdict(list)
        return taken

    def _ask(self, page: str, url: str, form: dict[str, str] | None = None) -> str:
        posting = {} if form is None else {"HX-Request": "true", "Content-Type": "application/x-www-form-urlencoded"}
        wall, cpu = time.perf_counter(), sum(self._server.cpu_times()[:2])
        self._http.request("POST" if posting else "GET", url, urlencode(form or {}), self._headers | posting)
        response = self._http.getresponse()
        body = response.read().decode()
        self.timings[page].append(Timing(time.perf_counter() - wall, sum(self._server.cpu_times()[:2]) - cpu))
        if response.status != 200:
            raise RuntimeError(f"{url} answered {response.status}")
        return body


def learn(size: int, pipe: Connection) -> None:
    """Publish the first iteration. When told to, publish one in which a tenth has changed, with a second core busy."""
    django.setup()
    outcome = invented.install(size)
    pipe.send("ready")
    pipe.recv()
    threading.Thread(target=invented.calculate, daemon=True).start()
    invented.publish(invented.shaken(outcome))


def serve(pipe: Connection) -> None:
    django.setup()
    from django.contrib.auth.models import User
    from django.test import Client

    from nellweb.management.server import serving
    from nellweb.site.accounts import BACKEND

    client = Client()
    client.force_login(User.objects.get_or_create(username="admin", is_staff=True, is_superuser=True)[0], BACKEND)
    with serving("127.0.0.1", 0) as address:
        pipe.send((address, client.cookies["sessionid"].value))
        pipe.recv()


@contextmanager
def site(size: int) -> Iterator[tuple[Visitor, Callable[[], None]]]:
    """Yields a visitor, and a function that has it tour for as long as an iteration takes."""
    with _child(learn, size) as (learner, to_learner):
        to_learner.recv()
        with _child(serve) as (server, to_server):
            address, session = to_server.recv()
            visitor = Visitor(address, session, server.pid, size)

            def tour_while_iterating() -> None:
                to_learner.send("go")
                while learner.is_alive() or len(visitor.timings["home"]) < 2:
                    visitor.tour()
                if learner.exitcode:
                    raise RuntimeError("The iteration failed")

            yield visitor, tour_while_iterating


@contextmanager
def _child(work: Any, *arguments: object) -> Iterator[tuple[Any, Connection]]:
    ours, theirs = SPAWN.Pipe()
    process = SPAWN.Process(target=work, args=(*arguments, theirs), daemon=True)
    process.start()
    theirs.close()
    try:
        yield process, ours
    finally:
        process.terminate()
        process.join()


@contextmanager
def _database(server: str, size: int, keep: bool) -> Iterator[None]:
    import psycopg2

    name = f"nell_pages_{size}"
    with closing(psycopg2.connect(server)) as connection:
        connection.autocommit = True
        cursor = connection.cursor()
        cursor.execute("SELECT 1 FROM pg_database WHERE datname = %s", [name])
        if not cursor.fetchone():
            cursor.execute(f"CREATE DATABASE {name}")
        os.environ["DATABASE_URL"] = urlsplit(server)._replace(path=f"/{name}").geturl()
        try:
            yield
        finally:
            if not keep:
                cursor.execute(f"DROP DATABASE {name} WITH (FORCE)")


def p95(timings: list[Timing]) -> float:
    return 1000 * quantiles([each.wall for each in timings], n=20, method="inclusive")[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--postgres", metavar="URL")
    parser.add_argument("--sizes", type=int, nargs=2, default=[10_000, 1_000_000])
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    os.environ |= {"DJANGO_SETTINGS_MODULE": "nellweb.settings", "DATABASE_URL": "", "REDIS_URL": ""}
    django.setup()
    with ExitStack() as stack:
        scratch, visitors = stack.enter_context(TemporaryDirectory()), []
        for size in options.sizes:
            home = Path(options.keep or scratch, f"{'postgres' if options.postgres else 'sqlite'}-{size}")
            os.environ["NELL_HOME"] = str(home)
            if options.postgres:
                stack.enter_context(_database(options.postgres, size, bool(options.keep)))
            visitor, tour_while_iterating = stack.enter_context(site(size))
            visitors.append(visitor)
        for rounds in (1, ROUNDS):  # The first warms up. The sizes take turns, so that both meet the same load.
            for visitor in visitors * rounds:
                visitor.tour()
            small, large = (visitor.take_timings() for visitor in visitors)
        tour_while_iterating()
        busy = visitors[-1].take_timings()
    few, many = (f"{size:,}" for size in options.sizes)
    print(f"| ms | p95, {few} | p95, {many} | Ratio | CPU, {few} | CPU, {many} | p95, {many}, iterating |")
    print("|---" * 7 + "|")
    for page in large:
        cpu = (1000 * fmean(each.cpu for each in timings[page]) for timings in (small, large))
        figures = [f"{p95(small[page]):.0f}", f"{p95(large[page]):.0f}", f"{p95(large[page]) / p95(small[page]):.1f}"]
        print("|", " | ".join([page, *figures, *(f"{each:.0f}" for each in cpu), f"{p95(busy[page]):.0f}"]), "|")


if __name__ == "__main__":
    main()
