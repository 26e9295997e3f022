"""The logical approach: a vote that breaks a constraint reveals an error (after Platanios and others, 2017).

One soft logic program has an atom for each label and each reader's error rate `e`, and these rules:

    vote  -> label                  a reader tends to be right
    vote & not e -> label           and the more so, the lower its error rate
    vote & not label -> e           (the same rule, read the other way)
    vote & e -> not label           (all three also with vote and label negated)
    label in one task -> not label in a task that it excludes; label in a part -> label in the whole

With squared hinges, the rules on `e` hold it at the reader's mean distance from the labels. So a reader that says yes
to two exclusive tasks cannot be near both labels, and pays in error. Rows with the same votes in all the tasks that
constraints link share one atom. The rates reported are counted against the likelier label of each row.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from learners.errors import InputError
from learners.integration.accuracy.votes import Constraints, Estimate, Floats, Votes
from learners.integration.softlogic import Program

Indices = NDArray[np.intp]

UNDECIDED = 0.01
"""A label this near to one half is a tie, and counts as half an error whatever the vote."""


def estimate(tasks: Sequence[Votes], constraints: Constraints | None = None) -> list[Estimate]:
    constraints = constraints or Constraints()
    links = np.array([*constraints.exclusions, *constraints.subsets], dtype=int).reshape(-1, 2)
    graph = sparse.coo_array((np.ones(len(links)), tuple(links.T)), shape=(len(tasks),) * 2)
    count, groups = connected_components(graph, directed=False)
    estimates: dict[int, Estimate] = {}
    for group in range(count):
        estimates |= _estimate({task: votes for task, votes in enumerate(tasks) if groups[task] == group}, constraints)
    return [estimates[task] for task in range(len(tasks))]


def _estimate(tasks: dict[int, Votes], constraints: Constraints) -> dict[int, Estimate]:
    items = _line_up(list(tasks.values()))
    patterns = np.full((len(tasks), max(rows.max(initial=-1) for rows in items) + 1), -1)
    for of_task, rows, votes in zip(patterns, items, tasks.values(), strict=True):
        of_task[rows] = votes.tally.rows
    kinds, kind_of_item, counts = np.unique(patterns, axis=1, return_inverse=True, return_counts=True)
    labels = dict(zip(tasks, np.where(kinds >= 0, np.arange(kinds.size).reshape(kinds.shape), -1), strict=True))

    program = Program(kinds.size + sum(len(votes.readers) for votes in tasks.values()))
    first_error = kinds.size
    for (task, votes), kind in zip(tasks.items(), kinds, strict=True):
        here = kind >= 0
        _ground(program, votes, kind[here], labels[task][here], counts[here], first_error)
        first_error += len(votes.readers)
    for add, pairs in ((program.exclude, constraints.exclusions), (program.rules, constraints.subsets)):
        for one, other in pairs:
            if one in tasks:
                both = (labels[one] >= 0) & (labels[other] >= 0)
                add(labels[one][both], labels[other][both])

    values = program.solve().values
    return {
        task: _report(votes, values[labels[task][kind_of_item[rows]]])
        for (task, votes), rows in zip(tasks.items(), items, strict=True)
    }


def _line_up(tasks: Sequence[Votes]) -> list[Indices]:
    """For each task, the number of the item in each row."""
    named = [votes.items for votes in tasks if votes.items is not None]
    if len(tasks) > 1 and len(named) == len(tasks):
        if any(len(np.unique(items)) < len(items) for items in named):
            raise InputError("An item stands in two rows of one table, so the constraints cannot line the tables up.")
        known = np.unique(np.concatenate(named))
        return [np.searchsorted(known, items) for items in named]
    if len(tasks) > 1 and (named or len({len(votes.signs) for votes in tasks}) > 1):
        raise InputError(
            "Tables that constrain each other must line up. Give each a column called item, "
            "or give none of them one and list the same rows in the same order."
        )
    return [np.arange(len(votes.signs)) for votes in tasks]


def _ground(program: Program, votes: Votes, patterns: Indices, atoms: Indices, counts: Indices, errors: int) -> None:
    signs, known = votes.tally.signs[patterns], votes.tally.labels[patterns]
    program.fix(atoms[known != 0], known[known != 0] > 0)
    program.evidence(atoms, 0.5, counts * ~signs.any(axis=1))
    rows, readers = np.nonzero(signs)
    signs, weights = signs[rows, readers], counts[rows]
    program.evidence(atoms[rows], signs > 0, weights)
    # The label's distance from the vote is `(vote is yes) - sign * label`. It should neither exceed `e` nor fall short.
    pairs = np.column_stack([atoms[rows], errors + readers]).ravel()
    hinges, coefficients = np.arange(len(rows)).repeat(2), np.column_stack([signs, np.ones(len(rows))]).ravel()
    for side in (-1, 1):
        program.hinges(hinges, pairs, side * coefficients, side * (signs > 0), weights, squared=True)


def _report(votes: Votes, labels: Floats) -> Estimate:
    _, _, counts, rows = votes.tally
    decided = np.where(abs(labels - 0.5) < UNDECIDED, 0.5, labels > 0.5)
    rates = Estimate.from_probabilities(votes, np.bincount(rows, decided, len(counts)) / counts).rates
    return Estimate(rates, probabilities=labels)
