"""What the readers of lists and tables add to the demo, from a folder of real pages.

    python -m benchmarks.tables PAGES_FOLDER [--keep FOLDER]

The demo is learned and the pages are added. Then one copy of the install learns as usual, and another without the
readers `tables` and `rows`. A random 100 of the cities that only the first believes are printed to be read, and up to
100 of such pairs.
"""

import argparse
import csv
import random
import shutil
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.running import nell
from benchmarks.tasks import header, row

Belief = tuple[str, str, str]
TO_READ = 100


def learned(home: Path, *without: str) -> set[Belief]:
    nell(home, "learn", *(f"--without={part}" for part in without))
    nell(home, "export", "--format", "tsv", "--status", "believed", "-o", export := home / "beliefs.tsv")
    with export.open(newline="", encoding="utf-8") as file:
        return {(each["subject"], each["predicate"], each["object"]) for each in csv.DictReader(file, delimiter="\t")}


def report(whole: set[Belief], bare: set[Belief]) -> None:
    counts, before = (Counter(predicate for _, predicate, _ in beliefs) for beliefs in (whole, bare))
    header("Predicate", "Beliefs", "Without the readers", "More")
    for predicate, more in (counts - before).most_common():
        row(predicate, counts[predicate], before[predicate], more)
    added = sorted(whole - bare)
    cities = [subject for subject, predicate, _ in added if predicate == "city"]
    pairs = [" ".join(belief) for belief in added if belief[2]]
    for some in (cities, pairs):
        print(f"\n{'; '.join(random.Random(0).sample(some, min(TO_READ, len(some))))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages", type=Path)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder in which to leave the installs")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        whole, bare = (Path(options.keep or scratch, name) for name in ("whole", "bare"))
        nell(whole, "demo", "--no-serve")
        nell(whole, "add", options.pages)
        shutil.copytree(whole, bare)
        report(learned(whole), learned(bare, "tables", "rows"))


if __name__ == "__main__":
    main()
