"""Views of the concepts: matrices made once from the index, on which readers train in every iteration."""
