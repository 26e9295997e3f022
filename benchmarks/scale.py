"""How the cost of `nell add` and `nell learn` goes with more text, and with more workers.

    python -m benchmarks.scale TASK PART... [--share 0.1] [--iterations N] [--keep FOLDER]

increment  All but 1% of the corpus is learned. Then that 1% is added and learned from once, by new processes.
batches    The corpus is added in ten batches, with learning after each, and scored beside the same added at once.
growth     A tenth of the corpus, beside all of it.
workers    One and two one-thread workers, on PostgreSQL and Redis servers of the benchmark's own, beside SQLite.
           Its times are by the clock, so it needs two idle cores.
large      The corpus several times over, with other names in each copy, up to --words.
"""

import argparse
import gzip
import json
import re
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.running import MANAGE, Cost, install, nell
from benchmarks.tasks import COLUMNS, header, row, score
from learners.corpus.lexicon import entries
from tests import servers

ONE_THREAD = dict.fromkeys(
    ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS", "RAYON_NUM_THREADS"), "1"
)
LINES_A_FILE = 13_000
START_UP = 5  # seconds; a deployment's workers are up before anyone adds text


class Job(NamedTuple):
    """An install that has added some text and learned from it."""

    home: Path
    adding: Cost
    learning: Cost

    @property
    def cpu(self) -> float:
        return self.adding.cpu + self.learning.cpu

    def beliefs(self, **urls: str) -> list[bytes]:
        nell(self.home, "export", "--format", "tsv", "-o", self.home / "believed.tsv", **urls)
        return sorted((self.home / "believed.tsv").read_bytes().splitlines())


class Bench:
    def __init__(self, task: Path, scratch: Path, share: float, words: int, iterations: int | None) -> None:
        self.task, self.scratch, self.words = task, scratch, words
        self.learn = ["learn", f"--iterations={iterations}"] if iterations else ["learn"]
        files = sorted((task / "corpus").iterdir())
        lines = [line for path in files for line in gzip.decompress(path.read_bytes()).splitlines(keepends=True)]
        self.lines = lines[:: round(1 / share)]

    def increment(self) -> None:
        job = self._job("increment", self._corpus("most", (line for at, line in enumerate(self.lines) if at % 100)))
        adding = nell(job.home, "add", self._corpus("rest", self.lines[::100]))
        more = Job(job.home, adding, nell(job.home, "learn", "--iterations", 1))
        _costs({"99%": job, "1% more, one iteration": more})
        print(f"\nThe last 1% costs {more.cpu / job.cpu:.1%} of the CPU time of the rest.\n")
        self._scores({"After the last 1%": more})

    def batches(self) -> None:
        for number in range(10):
            job = self._job("batches", self._corpus(f"batch-{number}", self.lines[number::10]))
        self._scores({"At once": self._whole, "In ten batches": job})

    def growth(self) -> None:
        tenth, whole = self._job("tenth", self._corpus("tenth", self.lines[::10])), self._whole
        _costs({"A tenth": tenth, "All": whole})
        memory = whole.adding.gigabytes / tenth.adding.gigabytes
        print(f"\nCPU time grows {whole.cpu / tenth.cpu:.1f} times, and the peak memory of `add` {memory:.2f} times.\n")
        self._scores({"All": whole})

    def workers(self) -> None:
        jobs, expected = [], self._whole.beliefs()
        header("Workers", "`add`, s", "`learn`, s", "The beliefs are SQLite's")
        for workers in (1, 2):
            with _deployment(self.scratch / f"workers-{workers}", workers) as urls:
                jobs.append(job := self._job(f"workers-{workers}", self._all, **urls))
                row(workers, f"{job.adding.wall:.1f}", f"{job.learning.wall:.1f}", job.beliefs(**urls) == expected)
        one, two = jobs
        adding, learning = one.adding.wall / two.adding.wall, one.learning.wall / two.learning.wall
        print(f"\nTwo are {adding:.2f} times as fast as one for `add`, and {learning:.2f} times for `learn`.")

    def large(self) -> None:
        _costs({f"{self.words:,} words": self._job("large", self._corpus("large", self._copies()))})

    @cached_property
    def _all(self) -> Path:
        return self._corpus("all", self.lines)

    @cached_property
    def _whole(self) -> Job:
        return self._job("whole", self._all)

    def _job(self, name: str, corpus: Path, **urls: str) -> Job:
        run = partial(nell, self.scratch / name, **urls)
        run("ontology", "load", self.task / "ontology.yaml")
        adding = run("add", corpus)
        return Job(self.scratch / name, adding, run(*self.learn))

    def _corpus(self, name: str, lines: Iterable[bytes]) -> Path:
        (folder := self.scratch / f"{name}.corpus").mkdir(parents=True)
        for number, line in enumerate(lines):
            with (folder / f"{number // LINES_A_FILE}.jsonl").open("ab") as file:
                file.write(line)
        return folder

    def _copies(self) -> Iterator[bytes]:
        """In each further copy, every capitalised word that is no common one gets another ending."""
        common, words = set(entries()["word"]), 0
        for copy in count():
            ending = copy and "bdkmnprtvz"[copy % 10] + "a" * (1 + copy // 10)
            for record in map(json.loads, self.lines):
                for field in ("title", "text") if ending else ():
                    pieces = re.split(r"(\b[A-Z][a-z]+\b)", record[field])
                    pieces[1::2] = [word if word.lower() in common else f"{word}{ending}" for word in pieces[1::2]]
                    record[field] = "".join(pieces)
                record["title"] += f" ({ending})" * bool(ending and ending not in record["text"])
                yield json.dumps(record).encode() + b"\n"
                if (words := words + len(record["text"].split())) >= self.words:
                    return

    def _scores(self, jobs: dict[str, Job]) -> None:
        header("Text", "Predicates", "Mean precision", "Pooled", "Yield", "p100", "Weak", "Beliefs")
        for name, job in jobs.items():
            for kind, part in score(job.home, self.task).items():
                row(name, kind, *(part["total"][column] for column in COLUMNS))


def _costs(jobs: dict[str, Job]) -> None:
    header("Text", "`add`", "`learn`")
    for name, job in jobs.items():
        row(name, job.adding, job.learning)


@contextmanager
def _deployment(home: Path, workers: int) -> Iterator[dict[str, str]]:
    with servers.PostgreSQL() as database, servers.Redis() as broker, ExitStack() as running:
        urls = {"database_url": database.url, "redis_url": broker.url}
        nell(home, "status", **urls)  # The first command makes the tables.
        for _ in range(workers):
            command = [sys.executable, str(MANAGE), "worker", "--concurrency", "1"]
            worker = subprocess.Popen(command, env=install(home, **urls) | ONE_THREAD)
            running.enter_context(worker)
            running.callback(worker.terminate)
        time.sleep(START_UP)
        yield urls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", type=Path)
    parser.add_argument("parts", nargs="+", choices=("increment", "batches", "growth", "workers", "large"))
    parser.add_argument("--share", type=float, default=1, help="of the corpus, for a quick trial")
    parser.add_argument("--words", type=int, default=100_000_000, help="for the part `large`")
    parser.add_argument("--iterations", type=int, help="in place of learning until beliefs settle")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder in which to leave the installs")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        bench = Bench(
            options.task, (options.keep or Path(scratch)).resolve(), options.share, options.words, options.iterations
        )
        for part in options.parts:
            getattr(bench, part)()
            print(flush=True)


if __name__ == "__main__":
    main()
