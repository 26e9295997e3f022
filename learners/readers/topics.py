"""What a concept is spoken of with: the words near its mentions, and in the document about it, as a vector."""

from learners.readers.base import CategoryLesson, Reading
from learners.readers.linear import read_vectors
from learners.views.embeddings import topic_vectors

FAMILY = "topics"


def read(lesson: CategoryLesson) -> Reading:
    return read_vectors(lesson, lesson.index.view(topic_vectors))
