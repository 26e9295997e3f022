"""Co-listing: what a sentence lists beside members ("A, B and C") is likely a member."""

from learners.readers.base import CategoryLesson, Reading
from learners.readers.company import read_company
from learners.views.lists import lists

FAMILY = "lists"


def read(lesson: CategoryLesson) -> Reading:
    return read_company(lesson, lesson.index.view(lists))
