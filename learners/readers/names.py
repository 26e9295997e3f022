"""What the name alone suggests to a pretrained model."""

from learners.readers.base import CategoryLesson, Reading
from learners.readers.linear import read_vectors
from learners.views.meanings import name_vectors

FAMILY = "name"


def read(lesson: CategoryLesson) -> Reading:
    return read_vectors(lesson, lesson.index.view(name_vectors))
