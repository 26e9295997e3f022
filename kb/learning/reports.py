"""What an iteration tells people beside its beliefs: progress, features, rules and totals."""

from math import isnan

from kb import bulk
from kb.jobs import leases
from kb.learning.snapshots import Inputs
from kb.models import Feature, Iteration, Job, Predicate, Progress, Rule, Run
from kb.rulings import Catalogue
from learners.outcome import Outcome


def stage(job: Job, catalogue: Catalogue, number: int, outcome: Outcome) -> None:
    ids = catalogue.ids
    features = (
        (number, ids[predicate], reader, text, float(weight), _plain(precision), int(support))
        for predicate, reader, text, weight, precision, support in outcome.features
    )
    for batch in bulk.batches(features):
        with leases.writing(job):
            bulk.insert(Feature, "iteration_id predicate_id reader text weight precision support", batch)
    rules = (
        (number, ids[rule.predicate], rule.text, float(rule.confidence), int(rule.support)) for rule in outcome.rules
    )
    for rows in bulk.batches(rules):
        with leases.writing(job):
            bulk.insert(Rule, "iteration_id predicate_id text confidence support", rows)


def conclude(run: Run, inputs: Inputs, outcome: Outcome, number: int, promoted: int, demoted: int) -> None:
    """In the transaction that publishes, once the predicates' counts are right."""
    predicates = {predicate.name: predicate for predicate in Predicate.objects.live()}
    rows = [
        Progress(
            iteration_id=number,
            predicate=predicates[each.predicate],
            stage=each.stage.value,
            believed=predicates[each.predicate].believed_count,
            precision=_plain(each.precision),
            errors={reader: _plain(error) for reader, error in each.errors.items()},
        )
        for each in outcome.progress
    ]
    Progress.objects.bulk_create(rows)
    estimated = [(row, row.precision) for row in rows if row.precision is not None and row.believed]
    for row, precision in estimated:
        best = row.predicate.best_precision
        # If a verdict cleared the best during the iteration, this estimate is from before the verdict.
        if best == inputs.snapshot.best_precision.get(row.predicate.name) and precision > (best or 0):
            Predicate.objects.filter(pk=row.predicate_id).update(best_precision=precision)
    weight = sum(row.believed for row, _ in estimated)
    Iteration.objects.create(
        number=number,
        run=run,
        started=inputs.taken,
        words=inputs.words,
        believed=sum(predicate.believed_count for predicate in predicates.values()),
        candidates=sum(predicate.candidate_count for predicate in predicates.values()),
        promoted=promoted,
        demoted=demoted,
        precision=sum(row.believed * precision for row, precision in estimated) / weight if weight else None,
        unmentioned={predicate: list(seeds) for predicate, seeds in outcome.unmentioned.items() if seeds},
        notes=list(outcome.notes),
    )


def _plain(number: float | None) -> float | None:
    """Python's own float, which a database driver takes where it would refuse numpy's."""
    return None if number is None or isnan(number) else float(number)
