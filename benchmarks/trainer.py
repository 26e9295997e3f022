"""What a simulated trainer's verdicts do: taken from the review queue, taken at random, or not given at all.

    python -m benchmarks.trainer TASK [--settled HOME] [--verdicts 200] [--iterations N]

TASK is a folder with `ontology.yaml`, `corpus` and `answers.json.gz`, beside the program `score`. Each of the three
runs starts from a copy of one settled install, and learns until it settles again. The trainer says yes to what the
answers hold and no to all else. It skips what they do not cover: other predicates, patterns, rules and merges.
"""

import argparse
import os
import random
import shutil
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import django

from benchmarks.running import nell
from benchmarks.tasks import answer_keys, score

WAYS = ("none", "random", "queue")


def train(home: Path, task: Path, way: str, wanted: int) -> Counter[str]:
    """Runs in a process of its own, since Django's settings name one install."""
    os.environ |= {"NELL_HOME": str(home), "DJANGO_SETTINGS_MODULE": "nellweb.settings"}
    django.setup()
    from django.contrib.auth.models import User

    from kb import install
    from kb.browsing.explanations import belief_of
    from kb.models import Belief, Question
    from kb.models.training import Kind, Topic
    from kb.training import answers, questions
    from kb.verdicts import ConflictError

    install.prepare()
    keys = {name: key for kind in answer_keys(task).values() for name, key in kind.items()}
    trainer, tally = User.objects.create_user("trainer", is_staff=True), Counter[str]()

    def from_queue() -> Iterator[Topic]:
        while question := questions.next_for(trainer, Question.Lane.QUEUE):
            yield question.topic
            questions.skip(trainer, question.topic)

    def at_random() -> list[Topic]:
        claims = sorted(belief.claim for belief in Belief.objects.current().filter(status="believed").named())
        return [Topic.of(claim) for claim in random.Random(0).sample(claims, len(claims))]

    for topic in from_queue() if way == "queue" else at_random():
        if tally["yes"] + tally["no"] == wanted:
            break
        if topic.kind in (Kind.CLAIM, Kind.SEED) and topic.predicate in keys and (belief := belief_of(topic.claim)):
            true = bool(keys[topic.predicate].matches(belief.subject.name, belief.object.name if belief.object else ""))
            try:
                answers.answer(topic, true, trainer, channel=way)
                tally["yes" if true else "no"] += 1
                continue
            except ConflictError:
                pass
        tally["skipped"] += 1
    return tally


def totals(home: Path, task: Path) -> dict[str, float]:
    parts = [part["total"] for part in score(home, task).values()]
    return {figure: sum(part[figure] for part in parts) for figure in ("believed", "right", "yield")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", type=Path)
    parser.add_argument("--settled", type=Path, metavar="HOME", help="an install that has learned the task already")
    parser.add_argument("--verdicts", type=int, default=200)
    parser.add_argument("--iterations", type=int, help="after the verdicts, in place of learning until settled")
    options = parser.parse_args()
    os.environ |= {"DATABASE_URL": "", "REDIS_URL": ""}
    with TemporaryDirectory() as scratch:
        settled = options.settled or Path(scratch, "settled")
        if not options.settled:
            nell(settled, "ontology", "load", options.task / "ontology.yaml")
            nell(settled, "add", options.task / "corpus")
            nell(settled, "learn")
        print(
            "| Verdicts | Yes | No | Skipped | Wrong beliefs | Removed | Right beliefs | Yield |\n" + "|---" * 8 + "|"
        )
        wrong = {}
        for way in WAYS:
            home, tally = Path(shutil.copytree(settled, Path(scratch, way))), Counter[str]()
            if way != "none":
                with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                    tally = pool.submit(train, home, options.task, way, options.verdicts).result()
            nell(home, "learn", *(["--iterations", options.iterations] if options.iterations else []))
            found = totals(home, options.task)
            wrong[way] = found["believed"] - found["right"]
            figures = [tally["yes"], tally["no"], tally["skipped"], wrong[way], wrong["none"] - wrong[way]]
            print(
                "|",
                way,
                "|",
                " | ".join(f"{each:,}" for each in [*figures, found["right"], found["yield"]]),
                "|",
                flush=True,
            )


if __name__ == "__main__":
    main()
