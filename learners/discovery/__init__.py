"""Proposing what the ontology lacks: categories, relations and constraints."""
