"""Votes with a planted truth. Readers threshold noisy scores, which is not the form that any estimator assumes."""

from typing import NamedTuple

import numpy as np

from learners.integration.accuracy.votes import Floats, Signs, Votes


class Shape(NamedTuple):
    tasks: int = 5
    rows: int = 3000
    readers: int = 5
    prevalence: float = 0.3
    silence: float = 0.0
    """The share of votes that are withheld at random."""
    shared: float = 0.0
    """The share of the noise that all readers have in common."""
    family: int = 0
    """This many readers, the first ones, have the share `kinship` of their noise in common."""
    kinship: float = 0.9
    chosen: bool = False
    """Rows with no yes are dropped."""


class Planted(NamedTuple):
    votes: Votes
    truth: Signs

    def errors(self) -> Floats:
        signs = self.votes.signs
        return (signs == -self.truth[:, None]).sum(axis=0) / np.maximum((signs != 0).sum(axis=0), 1)


def plant(shape: Shape, seed: int = 0) -> list[Planted]:
    random = np.random.default_rng(seed)
    readers = tuple(f"reader {number}" for number in range(shape.readers))
    skill = random.uniform(1.3, 3, shape.readers)
    caution = random.normal(0.12 * np.log(1 / shape.prevalence - 1), 0.25, shape.readers)
    tasks = []
    for _ in range(shape.tasks):
        truth = np.where(random.random(shape.rows) < shape.prevalence, 1, -1).astype(np.int8)
        noise = random.normal(size=(shape.rows, shape.readers))
        for members, share in ((noise[:, : shape.family], shape.kinship), (noise, shape.shared)):
            members[:] = share**0.5 * random.normal(size=(shape.rows, 1)) + (1 - share) ** 0.5 * members
        scores = truth[:, None] * (skill + random.normal(0, 0.2, shape.readers)) / 2 + noise - caution
        signs = (np.sign(scores) * (random.random(scores.shape) >= shape.silence)).astype(np.int8)
        kept = (signs > 0).any(axis=1) | (not shape.chosen)
        tasks.append(Planted(Votes(readers, signs[kept]), truth[kept]))
    return tasks


SHAPES = {
    "independent": Shape(),
    "three readers": Shape(readers=3),
    "rare positives": Shape(rows=20_000, prevalence=0.01),
    "common positives": Shape(prevalence=0.85),
    "40% abstentions": Shape(readers=7, silence=0.4),
    "shared noise": Shape(shared=0.25),
    "a family of three": Shape(readers=6, family=3),
    "a loose family of three": Shape(readers=6, family=3, kinship=0.5),
    "a family of two, rare positives": Shape(rows=20_000, readers=4, prevalence=0.02, family=2),
    "chosen rows": Shape(rows=20_000, prevalence=0.05, chosen=True),
    "chosen rows, three readers": Shape(rows=20_000, readers=3, prevalence=0.05, chosen=True),
    "small tasks": Shape(tasks=30, rows=100),
    "all at once": Shape(rows=20_000, readers=7, prevalence=0.05, silence=0.2, shared=0.1, family=2, chosen=True),
}
