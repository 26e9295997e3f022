"""Probabilistic soft logic: the most probable truth values in a hinge-loss Markov random field.

Each atom has a truth value in [0, 1]. Evidence pulls an atom towards a target, at a cost of `weight * distance ** 2`.
A rule or a constraint is a hinge, `max(0, coefficients @ values - bound)`: how far the values are from satisfying it in
Lukasiewicz logic. It costs its weight times that distance, or times its square, or is `HARD` and must hold.

The solver works on the dual problem, in which each hinge pushes on its atoms with some force, and the values follow
from the forces in closed form. Most hinges never push, and most atoms hang together in tiny components that settle at
once. So each round picks the pushing hinges of the unsettled components, and runs accelerated projected gradient ascent
on those alone. An atom with little or no evidence is tethered to its value of the round before (the proximal point
method), which keeps the dual smooth and does not move the optimum.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

HARD = np.inf
"""The weight of a rule that must hold."""
TOLERANCE = 1e-4
"""In truth values: finer than any confidence is shown."""
HARD_FORCE = 1e7
"""A hard hinge yields at this many times the greatest weight, so that a contradictory program still has an answer."""
TETHER = 0.1
"""An atom is at least this stiff for each unit of force on it. A slacker atom forces tiny steps on its hinges."""
FIRST_STEPS, MOST_STEPS = 12, 100
"""Steps in a round. Early rounds are short, since they settle most components and find most of the hinges that push."""
MOST_ROUNDS = 200
"""Bounds the time spent on a badly conditioned program."""


class Solution(NamedTuple):
    values: Floats
    converged: bool


@dataclass(frozen=True)
class Hinges:
    """One hinge a row: `weight * max(0, matrix @ values - bound) ** (2 if squared else 1)`."""

    matrix: sparse.csr_array
    bounds: Floats
    weights: Floats
    squared: NDArray[np.bool_]

    @classmethod
    def stack(cls, parts: Sequence["Hinges"]) -> "Hinges":
        return cls(
            sparse.vstack([part.matrix for part in parts], format="csr"),
            np.concatenate([part.bounds for part in parts]),
            np.concatenate([part.weights for part in parts]),
            np.concatenate([part.squared for part in parts]),
        )

    def distances(self, values: Floats) -> Floats:
        return np.maximum(self.matrix @ values - self.bounds, 0)


class Program:
    """A ground program over the atoms `0 .. size - 1`, built in bulk. Wherever it takes numbers, one serves for all.

    An atom that nothing pulls on is false.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self._stiffness = np.zeros(size)  # All evidence adds up to `stiffness / 2 * x ** 2 - pull * x + constant`.
        self._pull = np.zeros(size)
        self._constant = 0.0
        self._fixed = np.full(size, np.nan)
        self._parts: list[Hinges] = []
        self.hinges([], [], [], [])

    def evidence(self, atoms: ArrayLike, targets: ArrayLike, weights: ArrayLike = 1.0) -> None:
        """Pull each atom towards its target. An atom may come any number of times."""
        atoms = self._atoms(atoms)
        targets, weights = _finite(targets, len(atoms)), _finite(_weights(weights, len(atoms)), len(atoms))
        self._stiffness += np.bincount(atoms, 2 * weights, self.size)
        self._pull += np.bincount(atoms, 2 * weights * targets, self.size)
        self._constant += float(np.sum(weights * targets**2))

    def fix(self, atoms: ArrayLike, values: ArrayLike) -> None:
        """Hold atoms at these values, whatever the evidence and the rules say."""
        atoms = self._atoms(atoms)
        self._fixed[atoms] = _finite(values, len(atoms))

    def rules(self, bodies: ArrayLike, heads: ArrayLike, weights: ArrayLike = HARD, *, squared: bool = False) -> None:
        """Horn rules, `body[0] & body[1] & ... -> head`. `bodies` is (rules, length), or (rules,) for one atom each."""
        atoms = np.column_stack([self._atoms(bodies), self._atoms(heads)])
        count, length = len(atoms), atoms.shape[1] - 1
        rows, signs = np.repeat(np.arange(count), length + 1), np.tile([1.0] * length + [-1.0], count)
        self.hinges(rows, atoms.ravel(), signs, np.full(count, length - 1.0), weights, squared=squared)

    def exclude(self, first: ArrayLike, second: ArrayLike, weights: ArrayLike = HARD, *, squared: bool = False) -> None:
        """At most one of each pair is true: `first + second <= 1`."""
        pairs = np.column_stack([self._atoms(first), self._atoms(second)])
        self.at_most_one(pairs.ravel(), np.repeat(np.arange(len(pairs)), 2), weights, squared=squared)

    def at_most_one(
        self, atoms: ArrayLike, groups: ArrayLike, weights: ArrayLike = HARD, *, squared: bool = False
    ) -> None:
        """The atoms of a group sum to 1 at most. `groups` numbers each atom's group from 0; weights are by group."""
        groups = np.asarray(groups, dtype=np.intp)
        self.hinges(groups, atoms, 1.0, np.ones(groups.max(initial=-1) + 1), weights, squared=squared)

    def hinges(
        self,
        rows: ArrayLike,
        atoms: ArrayLike,
        coefficients: ArrayLike,
        bounds: ArrayLike,
        weights: ArrayLike = HARD,
        *,
        squared: bool = False,
    ) -> None:
        """Any inequalities `matrix @ values <= bounds`, with the matrix given as (row, atom, coefficient) triples."""
        atoms, count = self._atoms(atoms), np.size(bounds)
        triples = _finite(coefficients, len(atoms)), (np.asarray(rows, dtype=np.intp), atoms)
        matrix = sparse.csr_array(triples, shape=(count, self.size))
        self._parts.append(Hinges(matrix, _finite(bounds, count), _weights(weights, count), np.full(count, squared)))

    def objective(self, values: Floats) -> float:
        """The cost of the evidence and the weighted hinges. For the hard ones, see `violation`."""
        cost = self._constant + np.sum((self._stiffness / 2 * values - self._pull) * values)
        for part in self._parts:
            distances = part.distances(values)
            cost += np.sum(np.where(part.weights == HARD, 0, part.weights) * distances ** (1 + part.squared))
        return float(cost)

    def violation(self, values: Floats) -> float:
        """How far the values are from satisfying the worst hard hinge."""
        return max(float(part.distances(values)[part.weights == HARD].max(initial=0)) for part in self._parts)

    def solve(self, tolerance: float = TOLERANCE) -> Solution:
        """Minimise the objective. Where fixed atoms contradict the hard hinges, those break as little as can be."""
        hinges = Hinges.stack(self._parts)
        free = np.flatnonzero(np.isnan(self._fixed))
        values = np.nan_to_num(self._fixed)
        matrix = hinges.matrix[:, free]
        matrix.eliminate_zeros()
        rows = np.flatnonzero((np.diff(matrix.indptr) > 0) & (hinges.weights > 0))
        bounds = hinges.bounds - hinges.matrix @ values
        hinges = Hinges(matrix[rows], bounds[rows], hinges.weights[rows], hinges.squared[rows])
        values[free], converged = _minimise(hinges, self._stiffness[free], self._pull[free], tolerance)
        return Solution(values, converged)

    def _atoms(self, atoms: ArrayLike) -> Indices:
        atoms = np.atleast_1d(np.asarray(atoms, dtype=np.intp))
        if atoms.size and not 0 <= atoms.min() <= atoms.max() < self.size:
            raise ValueError(f"Atoms are numbered from 0 to {self.size - 1}.")
        return atoms


def _finite(numbers: ArrayLike, count: int) -> Floats:
    numbers = np.broadcast_to(np.asarray(numbers, dtype=float), count).copy()
    if not np.isfinite(numbers).all():
        raise ValueError("Targets, values, coefficients, bounds and the weights of evidence must be finite.")
    return numbers


def _weights(weights: ArrayLike, count: int) -> Floats:
    weights = np.broadcast_to(np.asarray(weights, dtype=float), count).copy()
    if not (weights >= 0).all():
        raise ValueError("Weights must be zero or more.")
    return weights


class _Dual(NamedTuple):
    """Forces lie in `[0, limits]`. A squared hinge is a spring, which gives way by `give` for each unit of force."""

    matrix: sparse.csr_array
    bounds: Floats
    limits: Floats
    give: Floats

    def rows(self, rows: Indices) -> "_Dual":
        return _Dual(self.matrix[rows], self.bounds[rows], self.limits[rows], self.give[rows])


def _minimise(hinges: Hinges, stiffness: Floats, pull: Floats, tolerance: float) -> Solution:
    soft = hinges.weights < HARD
    weights = np.concatenate([hinges.weights[soft], stiffness[stiffness > 0]])
    typical, greatest = (np.median(weights), weights.max()) if weights.size else (1.0, 1.0)
    springs = hinges.squared & soft
    limits = np.where(soft & ~springs, hinges.weights, HARD_FORCE * greatest)
    dual = _Dual(hinges.matrix, hinges.bounds, limits, springs / (2 * hinges.weights))

    values = np.clip(np.divide(pull, stiffness, out=np.zeros_like(pull), where=stiffness > 0), 0, 1)
    forces = np.zeros(len(limits))
    drifting = np.zeros(len(values), dtype=bool)
    least_stiffness = np.where(stiffness > 0, stiffness, TETHER * typical)
    for round_ in range(MOST_ROUNDS):
        excess = dual.matrix @ values - dual.bounds - dual.give * forces
        unsettled = ((excess > tolerance) & (forces < limits)) | ((excess < -tolerance) & (forces > 0))
        if not unsettled.any() and not drifting.any():
            return Solution(values, True)
        rows, atoms = _work(dual.matrix, np.flatnonzero((forces > 0) | (excess > 0)), unsettled, drifting)
        part = dual.rows(rows)
        part = part._replace(matrix=part.matrix[:, atoms])
        tethered = np.maximum(least_stiffness[atoms], TETHER * (abs(part.matrix).T @ forces[rows]))
        tether, before = tethered - stiffness[atoms], values[atoms]
        rest = (pull[atoms] + tether * before) / tethered
        steps = min(FIRST_STEPS + 4 * round_, MOST_STEPS)
        forces[rows], values[atoms] = _ascend(part, forces[rows], rest, tethered, steps)
        drifting[atoms] = tether * abs(values[atoms] - before) > tolerance * TETHER * tethered
    return Solution(values, False)


def _work(
    matrix: sparse.csr_array, pushing: Indices, unsettled: NDArray[np.bool_], drifting: NDArray[np.bool_]
) -> tuple[Indices, Indices]:
    """The hinges and atoms of each component, among the pushing hinges, with an unsettled hinge or a drifting atom."""
    matrix = matrix[pushing]
    leaders = matrix.indices[matrix.indptr[:-1]]
    links = np.repeat(leaders, np.diff(matrix.indptr)), matrix.indices
    graph = sparse.coo_array((np.ones(matrix.nnz), links), shape=(len(drifting),) * 2)
    count, components = connected_components(graph, directed=False)
    busy = np.zeros(count, dtype=bool)
    busy[components[leaders[unsettled[pushing]]]] = True
    busy[components[drifting]] = True
    return pushing[busy[components[leaders]]], np.flatnonzero(busy[components])


def _ascend(dual: _Dual, forces: Floats, rest: Floats, stiffness: Floats, steps: int) -> tuple[Floats, Floats]:
    """Better forces, and the values that they cause in atoms that would otherwise lie at `rest`."""
    shift = sparse.csr_array(sparse.diags_array(1 / stiffness) @ dual.matrix.T)
    # A row's absolute sum bounds the curvature along its force, so each hinge has a safe step of its own.
    step = 1 / (abs(dual.matrix) @ abs(shift).sum(axis=1) + dual.give)
    gain = sparse.csr_array(sparse.diags_array(step) @ dual.matrix)
    kept, offset = 1 - step * dual.give, step * dual.bounds
    ahead = forces
    for done in range(steps):
        moved = gain @ np.clip(rest - shift @ ahead, 0, 1)
        moved += kept * ahead
        moved -= offset
        np.minimum(np.maximum(moved, 0, out=moved), dual.limits, out=moved)
        ahead = moved + done / (done + 3) * (moved - forces)
        forces = moved
    return forces, np.clip(rest - shift @ forces, 0, 1)
