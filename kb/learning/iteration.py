"""The `iterate` job: take a snapshot, let the learners work, and publish what they found.

Idle workers help with it: by `embed` jobs while it builds the index, and by `score` jobs while it reads or publishes.
"""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import lru_cache

from kb.imports import vocabulary
from kb.jobs import leases
from kb.learning import crew, runs, snapshots
from kb.learning.publishing import OutdatedError, publish
from kb.models import Change, Job, Run, Shard, State
from kb.sources import compaction
from kb.store import corpus_store
from learners.integration import scoring
from learners.iteration import Learner

_learners: dict[tuple[tuple[str, ...], frozenset[str]], Learner] = {}
"""At most one, which keeps the corpus's index in memory for as long as the corpus is unchanged."""


def iterate(job: Job, report: Callable[[str], None]) -> None:
    run = Run.objects.get(pk=job.arguments["run"])
    # An attempt that died after publishing has left its mark, so that the run does not get an iteration too many.
    while "published" not in job.arguments:
        inputs = snapshots.take(run.without)
        try:
            learner = learner_for(inputs, report)
            if vocabulary.wake(job, learner.mentions(inputs.snapshot)):
                continue  # The snapshot lacks those terms' labels.
            outcome = learner.iterate(inputs.snapshot, report)
            report("Publishing")
            with nullcontext() if runs.is_on_its_last(run) else learner.looking_ahead(inputs.snapshot, outcome):
                publish(job, run, inputs, outcome)
        except OutdatedError:
            report("Starting again with the new ontology")
        except FileNotFoundError:
            if Shard.objects.filter(name__in=inputs.shards).count() == len(inputs.shards):
                raise
            report("Starting again with the rewritten corpus")
    with State.locked() as state:
        if leases.finish(job):
            runs.advance(state, run, job.arguments["published"])
    if run.status != Run.Status.OPEN:
        for learner in _learners.values():
            learner.stop_looking_ahead()


def score(job: Job, report: Callable[[str], None]) -> None:
    """What cannot be done here is done by the iteration itself."""
    order = job.arguments["order"]
    with suppress(FileNotFoundError):
        brief = _brief(scoring.brief_name(order))
        _learner(brief.shards, brief.hidden).help(brief, order)


def learner_for(inputs: snapshots.Inputs, report: Callable[[str], None]) -> Learner:
    learner = _learner(inputs.shards, inputs.hidden)
    try:
        learner.index(inputs.snapshot, report)
    finally:
        # Text that was removed since the snapshot may have been compacted before its words were kept.
        if Change.objects.filter(kind=Change.Kind.CORPUS, sequence__gt=inputs.sequence).exists():
            compaction.erase_outdated_index()
    return learner


def _learner(shards: tuple[str, ...], hidden: frozenset[str]) -> Learner:
    if (shards, hidden) not in _learners:
        _learners.clear()
        _learners[shards, hidden] = Learner(corpus_store(), shards, hidden, crew.hire)
    return _learners[shards, hidden]


@lru_cache(1)
def _brief(name: str) -> scoring.Brief:
    return scoring.read_brief(corpus_store(), name)
