"""The REST API: a thin front over `kb`, a file to a subject. `routes` puts them together."""
