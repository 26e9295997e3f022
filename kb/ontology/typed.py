"""Seeds as people type or paste them into a box: a name or a pair to a line, or a list with commas."""

import csv
import re
from collections.abc import Iterable

from kb.ontology.definition import Seed, tidy
from learners.errors import InputError

SEPARATORS = "\t;|,"
"""A line is cut at the first of these that it has outside quotation marks."""
LONGEST_LINE = 100_000
_BULLET = re.compile(r"^\s*([-*•]|\d+[.)])\s+")
_QUOTED = re.compile(r'"[^"]*"')


def read(text: str, pairs: bool) -> list[tuple[str, str]]:
    """Each seed's subject, and its object or nothing."""
    found: list[tuple[str, str]] = []
    for line in text.splitlines():
        if len(line) > LONGEST_LINE:
            raise InputError(f"A line has more than {LONGEST_LINE:,} characters. Put each seed on a line of its own.")
        separator, cells = _cells(line)
        shown = tidy(line)[:100]
        if pairs and len(cells) not in (0, 2):
            raise InputError(f"“{shown}” is not a pair. Put two names on each line, with a semicolon between them.")
        if not pairs and separator == "," and len(cells) == 2 and not line.rstrip().endswith(('"', ",")):
            raise InputError(f"Is “{shown}” one name or two? Put one in quotation marks, or two on separate lines.")
        found += [(cells[0], cells[1])] if pairs and cells else [(cell, "") for cell in cells]
    return list(dict.fromkeys(found))


def write(seeds: Iterable[Seed]) -> str:
    return "\n".join("; ".join(map(quoted, filter(None, (seed.subject, seed.object)))) for seed in seeds)


def quoted(name: str) -> str:
    needs_marks = set(name) & set(f'{SEPARATORS}"') or _BULLET.match(name) or name.startswith(("[", "“"))
    return '"{}"'.format(name.replace('"', '""')) if needs_marks else name


def _cells(line: str) -> tuple[str, list[str]]:
    line = _BULLET.sub("", line).strip()
    line = re.sub(r"^\[(.*)\],?$", r"\1", line)
    if '"' not in line:
        line = re.sub(r"(^|(?<=[;|,\t]))\s*“([^”]*)”", r'"\2"', line)
    separator = next((each for each in SEPARATORS if each in _QUOTED.sub("", line)), "\t")
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return separator, list(filter(None, map(tidy, cells)))
