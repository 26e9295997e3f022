import numpy as np
import pytest
from scipy.optimize import LinearConstraint, minimize

from learners.integration.softlogic import HARD, Program


def solved(program):
    solution = program.solve()
    assert solution.converged
    return pytest.approx(solution.values, abs=1e-3)


def test_evidence_alone_gives_the_weighted_mean_and_an_idle_atom_is_false():
    program = Program(2)
    program.evidence([0, 0], [1.0, 0.2], [3, 1])
    assert solved(program) == [0.8, 0]
    assert program.objective(np.array([0.8, 0])) == pytest.approx(3 * 0.2**2 + 0.6**2)


def test_rivals_give_way_in_inverse_proportion_to_their_weights():
    program = Program(2)
    program.evidence([0, 1], [0.9, 0.9], [3, 1])
    program.exclude([0], [1])
    assert solved(program) == [0.7, 0.3]


def test_ragged_groups_each_share_one_unit_of_truth():
    program = Program(6)
    program.evidence(range(6), [0.9, 0.7, 0.1, 0.3, 0.4, 1.0])
    program.at_most_one(range(6), [0, 0, 0, 2, 2, 3])
    assert solved(program) == [0.6, 0.4, 0, 0.3, 0.4, 1.0]


def test_a_label_is_fixed_and_travels_along_a_chain_of_rules():
    program = Program(12)
    program.fix([0], 1)
    program.evidence([0, 11], [0, 0.9])
    program.rules(range(10), range(1, 11))
    program.exclude([10], [11])
    assert solved(program) == [1] * 11 + [0]


@pytest.mark.parametrize(("squared", "head"), [(False, 0.5), (True, 0.35)])
def test_a_weighted_rule_lifts_its_head_against_the_evidence(squared, head):
    program = Program(3)
    program.fix([0, 1], [0.9, 0.8])
    program.evidence([2], 0)
    program.rules([[0, 1]], [2], 1.0, squared=squared)
    assert solved(program) == [0.9, 0.8, head]


def test_contradictory_labels_stand_and_leave_the_rest_of_the_program_alone():
    program = Program(5)
    program.fix([0, 2], 1)
    program.evidence([1, 3, 4], [0.5, 0.8, 0.8])
    program.rules([0], [1])
    program.exclude([1, 0, 3], [2, 2, 4])
    values, converged = program.solve()
    assert converged
    assert values[[0, 2, 3, 4]] == pytest.approx([1, 1, 0.5, 0.5], abs=1e-3)
    assert program.violation(values) == 1


@pytest.mark.parametrize("size", [0, 3])
def test_an_empty_program_is_solved(size):
    program = Program(size)
    program.rules([], [])
    program.rules(np.empty((0, 2)), [])
    program.exclude([], [])
    program.evidence([], [])
    assert solved(program) == [0] * size


@pytest.mark.parametrize(
    ("atom", "target", "weight"), [(-1, 1, 1), (2, 1, 1), (0, np.nan, 1), (0, 1, -1), (0, 1, HARD)]
)
def test_senseless_evidence_is_refused(atom, target, weight):
    with pytest.raises(ValueError, match=r"must|numbered"):
        Program(2).evidence([atom], target, weight)


@pytest.mark.parametrize("seed", range(40))
def test_the_optimum_is_that_of_a_general_solver(seed):
    random = np.random.default_rng(seed)
    size, count = 16, 10
    spread = seed % 3  # Weights alike, or up to four orders of magnitude apart.
    targets = random.random(size) ** 0.5
    pulls = 10 ** random.uniform(-spread, spread, size) * (random.random(size) < random.choice([0.3, 0.8, 1]))
    program = Program(size)
    program.evidence(range(size), targets, pulls)
    program.fix([0], 1)
    rows, bounds, weights, powers = [], [], [], []
    for kind in range(count * 2):
        atoms = random.choice(size, random.integers(2, 5), replace=False)
        weight = HARD if 0 not in atoms and random.random() < 0.4 else 10 ** random.uniform(-spread, spread)
        squared = random.random() < 0.5
        row = np.bincount(atoms, minlength=size).astype(float)
        if kind % 2:
            program.at_most_one(atoms, [0] * len(atoms), weight, squared=squared)
            bounds.append(1)
        else:
            program.rules([atoms[:-1]], atoms[-1:], weight, squared=squared)
            row[atoms[-1]] = -1
            bounds.append(len(atoms) - 2)
        rows.append(row), weights.append(weight), powers.append(1 + squared)

    hard, powers = np.array(weights) == HARD, np.array(powers)
    weights = np.where(hard, 0, weights)
    reference = minimize(  # Over the atoms, and a slack for each hinge.
        lambda z: (pulls @ (z[:size] - targets) ** 2 + weights @ z[size:] ** powers) / 10**spread,
        np.zeros(size + len(rows)),
        jac=lambda z: np.r_[2 * pulls * (z[:size] - targets), weights * powers * z[size:] ** (powers - 1)] / 10**spread,
        bounds=[(1, 1)] + [(0, 1)] * (size - 1) + [(0, 0 if is_hard else None) for is_hard in hard],
        constraints=LinearConstraint(np.hstack([rows, -np.eye(len(rows))]), ub=bounds),
        method="SLSQP",
        options={"ftol": 1e-12, "maxiter": 2000},
    )
    values, converged = program.solve()
    assert converged
    assert program.violation(values) <= 1e-4
    assert program.objective(values) == pytest.approx(reference.fun * 10**spread, rel=2e-3, abs=1e-3)
    assert np.array_equal(values, program.solve().values)
