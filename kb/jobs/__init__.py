"""Leased jobs: rows in the database, run by Celery workers in child processes."""
