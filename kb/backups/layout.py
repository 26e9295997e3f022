"""What writing and restoring a backup must agree on."""

from datetime import datetime
from typing import Any

import msgspec
from django.db.models import Field, Model

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
CORPUS = "corpus/"
APPS = ("contenttypes", "auth", "kb")
"""Sessions and failed sign-ins are left behind."""


class Manifest(msgspec.Struct):
    format: int
    corpus_format: int
    made: datetime
    migrations: list[tuple[str, str]]
    tables: dict[str, list[str]]


def table_entry(table: str) -> str:
    return f"tables/{table}.jsonl"


def stored_fields(model: type[Model]) -> list["Field[Any, Any]"]:
    """The database works out the others."""
    return [field for field in model._meta.concrete_fields if not field.generated]
