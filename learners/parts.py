"""The parts of an iteration that can be left out. A reader's name is its module's, in `learners.readers`."""

CATEGORY_READERS = ("patterns", "usage", "topics", "lists", "tables", "spelling", "names", "definitions")
RELATION_READERS = ("pairs", "wording", "nearness", "rows", "phrase")
PARTS = (*CATEGORY_READERS, *RELATION_READERS, "rules", "coupling")
