"""The example: an ontology of places, people and science, and the leads of Wikipedia's vital articles."""
