"""How a concept is used: its patterns, reduced to a vector, so that patterns that mean the same count as one."""

from learners.readers.base import CategoryLesson, Reading
from learners.readers.linear import read_vectors
from learners.views.embeddings import usage_vectors

FAMILY = "contexts"


def read(lesson: CategoryLesson) -> Reading:
    return read_vectors(lesson, lesson.index.view(usage_vectors))
