"""XLSX, XLS and ODS: each visible sheet is read as a CSV file would be."""

from collections.abc import Iterator
from dataclasses import replace
from typing import IO, cast

from learners.corpus.formats.file import File
from learners.corpus.formats.outcomes import Item
from learners.corpus.formats.sheet import read_sheet
from learners.tabular import workbook_sheets


def read(file: File, stream: IO[bytes]) -> Iterator[Item]:
    for sheet in workbook_sheets(replace(file, stream=stream).whole(), "It"):
        named = replace(file, name=f"{file.name}, sheet {sheet.name}")
        yield from read_sheet(named, zip(sheet.lines, cast(list[list[str]], sheet.rows), strict=True), sheet.name)
