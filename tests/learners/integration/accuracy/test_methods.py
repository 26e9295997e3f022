from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.planted import Shape, plant
from learners.errors import InputError
from learners.integration.accuracy import Constraints, Method, Votes, estimate

READERS = ("a", "b", "c")


def flipped(truth, errors, random):
    return np.where(random.random((len(truth), len(errors))) < errors, -1, 1) * truth[:, None]


def errors_of(result):
    return np.array([result.error(reader) for reader in READERS])


@pytest.mark.parametrize("method", [Method.INDEPENDENT, Method.DEPENDENT, Method.BAYESIAN, Method.DEFAULT])
def test_exactly_independent_errors_are_recovered(method):
    wrong = np.array(list(product(range(10), repeat=3))) < [1, 2, 3]
    signs = np.tile(np.vstack([1 - 2 * wrong, 2 * wrong - 1]), (5, 1))
    tolerance = 1e-5 if method in (Method.INDEPENDENT, Method.DEPENDENT) else 0.01
    assert errors_of(estimate([Votes(READERS, signs)], method)[0]) == pytest.approx([0.1, 0.2, 0.3], abs=tolerance)


@pytest.mark.parametrize("method", Method)
def test_every_method_copes_with_abstentions(method):
    (task,) = plant(Shape(tasks=1, readers=7, prevalence=0.5, silence=0.3))
    (result,) = estimate([task.votes], method)
    assert [result.error(reader) for reader in task.votes.readers] == pytest.approx(task.errors(), abs=0.04)


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize(
    ("signs", "reason"),
    [
        (plant(Shape(rows=10, readers=3))[0].votes.signs, "there are 10"),
        (plant(Shape(readers=2))[0].votes.signs, "3 voters"),
        (np.random.default_rng(0).choice([-1, 1], (2000, 3)), "chance"),
        (np.full((100, 3), -1), "chance"),
        (np.zeros((0, 3), int), "there are 0"),
    ],
)
def test_with_too_little_to_go_on_there_is_a_reason_and_no_number(method, signs, reason):
    (result,) = estimate([Votes(READERS[: signs.shape[1]], signs)], method)
    assert result.rates == {}
    assert reason in result.reasons["a"]


def test_a_reader_that_hardly_votes_costs_the_others_nothing():
    votes = plant(Shape(tasks=1))[0].votes
    votes.signs[5:, 0] = 0
    (result,) = estimate([votes])
    assert (list(result.reasons), len(result.rates)) == (["reader 0"], 4)


def test_the_bayesian_model_shares_strength_between_like_tasks():
    random, errors = np.random.default_rng(0), [0.05, 0.15, 0.3]
    tasks = [Votes(READERS, flipped(random.choice([-1, 1], 150), errors, random)) for _ in range(12)]
    together = [errors_of(result) for result in estimate(tasks, Method.BAYESIAN)]
    alone = [errors_of(estimate([votes], Method.BAYESIAN)[0]) for votes in tasks]
    assert np.mean(abs(np.array(together) - errors)) < np.mean(abs(np.array(alone) - errors))


@pytest.mark.parametrize("constraints", [Constraints(exclusions=((0, 1),)), Constraints(subsets=((0, 1),))])
def test_a_constraint_reveals_a_mistake_that_most_readers_make(constraints):
    truth = np.repeat([1, -1], 100)
    first = np.column_stack([truth] * 3)
    first[-40:, :2] = 1
    second = np.column_stack([truth if constraints.subsets else -truth] * 3)
    items = np.arange(200).astype(str)
    tasks = [Votes(READERS, first, items=items), Votes(READERS, second[::-1], items=items[::-1])]
    assert errors_of(estimate(tasks, Method.LOGICAL)[0]) == pytest.approx([0, 0, 0.2])
    result = estimate(tasks, Method.LOGICAL, constraints=constraints)[0]
    assert errors_of(result) == pytest.approx([0.2, 0.2, 0])
    assert np.array_equal(result.probabilities > 0.5, truth > 0)


def test_constrained_tasks_must_line_up():
    votes = plant(Shape(tasks=1))[0].votes
    with pytest.raises(InputError, match="line up"):
        estimate([votes, replace(votes, signs=votes.signs[1:])], Method.LOGICAL, constraints=Constraints(((0, 1),)))


@settings(max_examples=80, deadline=None, derandomize=True, database=None)
@given(
    method=st.sampled_from(Method),
    readers=st.sampled_from([0, 1, 2, 3, 5, 14]),
    rows=st.sampled_from([0, 1, 40, 200]),
    shares=st.sampled_from([(1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0.5, 0.5), (0.9, 0, 0.1), (0.3, 0.4, 0.3)]),
    labelled=st.booleans(),
    chosen=st.booleans(),
)
@pytest.mark.filterwarnings("error")
def test_any_table_gives_each_reader_a_rate_or_a_reason(method, readers, rows, shares, labelled, chosen):
    random = np.random.default_rng(0)
    labels = random.integers(-1, 2, rows) if labelled else None
    votes = Votes(tuple(map(str, range(readers))), random.choice([-1, 0, 1], (rows, readers), p=shares), labels, chosen)
    for result in estimate([votes, votes], method):
        assert sorted([*result.rates, *result.reasons]) == sorted(votes.readers)
        assert all(0 <= rates.error <= 1 for rates in result.rates.values())
        assert result.probabilities is None or ((result.probabilities >= 0) & (result.probabilities <= 1)).sum() == rows
