"""What a table or a list holds beside members is likely a member."""

from learners.readers.base import CategoryLesson, Reading
from learners.readers.company import read_company
from learners.views.lists import columns

FAMILY = "tables"


def read(lesson: CategoryLesson) -> Reading:
    return read_company(lesson, lesson.index.view(columns))
