"""A whole install in one ZIP file, which restores on either database.

manifest.json      the format, the migrations applied, and each table's columns
tables/NAME.jsonl  a JSON array for each row
corpus/...         the corpus store
"""
