from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from benchmarks.planted import SHAPES, Shape, plant
from learners.integration.accuracy import Votes, estimate
from learners.integration.accuracy.latent import Model


def gap(tasks, **options):
    estimates = estimate([task.votes for task in tasks], **options)
    errors = [
        [result.error(reader) for reader in task.votes.readers] for task, result in zip(tasks, estimates, strict=True)
    ]
    return np.mean(abs(np.array(errors, dtype=float) - [task.errors() for task in tasks]))


@pytest.mark.parametrize(
    ("shape", "bound"),
    [
        ("independent", 0.005),
        ("three readers", 0.012),
        ("rare positives", 0.001),
        ("common positives", 0.005),
        ("40% abstentions", 0.006),
        ("shared noise", 0.012),
        ("a family of three", 0.01),
        ("a family of two, rare positives", 0.003),
        ("chosen rows", 0.004),
        ("chosen rows, three readers", 0.015),
        ("small tasks", 0.02),
        ("all at once", 0.005),
    ],
)
def test_planted_error_rates_are_recovered(shape, bound):
    assert gap(plant(SHAPES[shape])) < bound


def test_false_positives_and_negatives_are_told_apart():
    (task,) = plant(Shape(tasks=1, rows=20_000, prevalence=0.05))
    (result,) = estimate([task.votes])
    for rates, signs in zip(result.rates.values(), task.votes.signs.T, strict=True):
        assert rates.false_positive == pytest.approx(np.mean(signs[task.truth < 0] > 0), abs=0.01)
        assert rates.false_negative == pytest.approx(np.mean(signs[task.truth > 0] < 0), abs=0.04)


def test_probabilities_are_calibrated_on_rows_that_dependent_readers_chose():
    tasks = plant(SHAPES["all at once"])
    probabilities = np.concatenate([result.probabilities for result in estimate([task.votes for task in tasks])])
    true = np.concatenate([task.truth for task in tasks]) > 0
    for low, high in [(0, 0.3), (0.3, 0.7), (0.7, 1)]:
        band = (low <= probabilities) & (probabilities <= high)
        assert probabilities[band].mean() == pytest.approx(true[band].mean(), abs=0.1)


def test_a_family_is_found_and_independent_readers_form_none():
    for shape, families in [("a family of three", (("reader 0", "reader 1", "reader 2"),)), ("independent", ())]:
        assert estimate([task.votes for task in plant(SHAPES[shape])])[0].families == families


def test_naming_a_loose_family_sharpens_the_estimate():
    tasks = plant(SHAPES["a loose family of three"])
    assert gap(tasks, families=[["reader 0", "reader 1"], ["reader 1", "reader 2"]]) < 0.01


def test_small_tasks_gain_from_each_other():
    tasks = plant(Shape(tasks=40, rows=150, readers=4))
    assert gap(tasks) < 0.9 * np.nanmean([gap([task]) for task in tasks])


def test_in_a_chosen_pool_the_rows_with_no_yes_do_not_sway_the_others():
    (task,) = plant(Shape(tasks=1, rows=20_000, prevalence=0.05, chosen=True))
    signs = np.vstack([task.votes.signs, np.full((40, 5), -1, np.int8)])
    (plain,), (padded,) = estimate([task.votes]), estimate([Votes(task.votes.readers, signs, chosen=True)])
    assert padded.probabilities[:-40] == pytest.approx(plain.probabilities, abs=0.02)


def test_labels_are_kept_and_let_two_readers_be_judged():
    (task,) = plant(Shape(tasks=1, readers=2))
    assert estimate([task.votes])[0].rates == {}
    labelled = task._replace(votes=replace(task.votes, labels=task.truth * (np.arange(3000) < 300)))
    assert gap([labelled]) < 0.03
    assert estimate([labelled.votes])[0].probabilities[:300] == pytest.approx(1.0 * (task.truth[:300] > 0))


@pytest.mark.parametrize("third", ["copy", "constant", "noise"])
def test_a_useless_third_reader_does_not_make_three(third):
    signs = plant(Shape(tasks=1, readers=2))[0].votes.signs
    noise = np.random.default_rng(1).choice([-1, 1], len(signs))
    column = {"copy": signs[:, 0], "constant": -np.ones_like(noise), "noise": noise}[third]
    (result,) = estimate([Votes(("a", "b", "c"), np.column_stack([signs, column]))])
    assert {"a", "b"} <= set(result.reasons)


@pytest.mark.parametrize("seed", range(8))
def test_noise_in_a_chosen_pool_gets_no_number(seed):
    random = np.random.default_rng(seed)
    signs = np.where(random.random((3000, 3 + seed % 4)) < random.uniform(0.1, 0.5), 1, -1)
    (result,) = estimate([Votes(tuple("abcdef")[: signs.shape[1]], signs[(signs > 0).any(axis=1)])])
    assert result.rates == {}


def test_the_order_of_rows_and_readers_does_not_matter():
    votes = plant(SHAPES["all at once"]._replace(tasks=1))[0].votes
    (forward,), (backward,) = estimate([votes]), estimate([Votes(votes.readers[::-1], votes.signs[::-1, ::-1])])
    assert backward.probabilities[::-1] == pytest.approx(forward.probabilities, abs=1e-6)


def test_the_scores_are_the_gradient_of_the_likelihood():
    (task,) = plant(Shape(tasks=1, rows=200, readers=7, silence=0.3))
    readers = task.votes.readers
    model = Model(replace(task.votes, labels=task.truth * (np.arange(200) < 20)), [readers[:2], readers[3:6]])
    point = np.random.default_rng(0).normal(0, 0.5, len(model.parameters))
    _, states, scores = model.infer(point)
    assert scores(states) == pytest.approx(approx_fprime(point, lambda x: model.infer(x).log_likelihoods), abs=1e-5)
