"""Mine rules from a file of facts, and answer a file of queries with them."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TextIO

import numpy as np

from learners.decoding import decode
from learners.errors import InputError
from learners.rules.graph import Graph
from learners.rules.ranking import Answers, answer
from learners.rules.rulefile import read_model, write_model
from learners.rules.syntax import Step
from learners.rules.training import train
from learners.rules.traits import Traits
from learners.tabular import Sheet, read_table

COLUMNS = ("subject", "relation", "object")
ALIASES = {"subject": ("head", "source"), "relation": ("predicate", "property"), "object": ("tail", "target", "value")}
UNKNOWN = "?"


class Mined(NamedTuple):
    facts: int
    path_rules: int
    trait_rules: int


def mine(facts: Path, rules: Path) -> Mined:
    """Learn rules from a table of facts, and write them. An older file stays until the new one is whole."""
    graph = Graph(_read_facts(facts))
    if rules.exists() and rules.samefile(facts):
        raise InputError(f"The rules would overwrite {facts.name}. Choose another file for them.")
    draft = rules.with_name(f".{rules.name}.part")
    try:
        with draft.open("w", encoding="utf-8", newline="\n") as file:
            model = train(graph)
            file.writelines(write_model(model))
        draft.replace(rules)
    except OSError as error:
        raise InputError(f"Cannot write {rules}: {error.strerror}.") from error
    finally:
        draft.unlink(missing_ok=True)
    paths = {graph.path_rule(step, one.path) for step, head in model.heads.items() for one in head.paths}
    return Mined(len(graph.source) // 2, len(paths), len(model.trait_rules.head))


def predict(facts: Path, rules: Path, queries: Path, out: TextIO, explain: bool = False) -> list[str]:
    """Write each query's new answers, best first: its three cells, the answer, its probability and perhaps its rule.

    Returns the entities and relations that queries name and no fact does.
    """
    asked = dict.fromkeys(_read_queries(queries))
    try:
        text = decode(rules.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {rules.name}: {error.strerror}.") from error
    graph = Graph(_read_facts(facts), isolated=[entity for entity, _ in asked])
    model = read_model(text, Traits(graph), rules.name)

    sources: dict[int, list[int]] = {}
    unknown, mentioned = [], np.diff(graph.fans.of_entity) > 0
    for entity, step in asked:
        if not mentioned[graph.entity_ids[entity]]:
            unknown.append(entity)
        if step.relation in graph.relation_ids:
            sources.setdefault(graph.step_id(step), []).append(graph.entity_ids[entity])
        else:
            unknown.append(step.relation)
    cells = [_cell(name) for name in graph.entities]
    for head, source, answers in answer(model, sources, explain):
        query = (cells[source], _cell(graph.relations[head // 2]), UNKNOWN)
        out.write(_lines("\t".join(query[::-1] if head % 2 else query), answers, cells))
    return list(dict.fromkeys(unknown))


def _lines(query: str, answers: Answers, cells: list[str]) -> str:
    ends = [f"\t{rule}\n" for rule in answers.rule] or ["\n"] * len(answers.entity)
    rows = zip(answers.entity, answers.probability, ends, strict=True)
    return "".join([f"{query}\t{cells[entity]}\t{probability:.4g}{end}" for entity, probability, end in rows])


def _cell(name: str) -> str:
    """A name as it was given, but in CSV quotes if it would break the row."""
    return '"' + name.replace('"', '""') + '"' if "\t" in name or "\n" in name or "\r" in name else name


def _read(path: Path) -> Sheet:
    sheet = read_table(path, COLUMNS, aliases=ALIASES, headerless=True)
    for column, cells in sheet.columns.items():
        if "" in cells:
            raise InputError(f"{sheet.name}, line {sheet.lines[cells.index('')]}: the {column} is empty.")
    return sheet


def _read_facts(path: Path) -> list[tuple[str, ...]]:
    sheet = _read(path)
    if not len(sheet):
        raise InputError(f"{sheet.name} holds no facts.")
    return list(zip(*sheet.columns.values(), strict=True))


def _read_queries(path: Path) -> Iterator[tuple[str, Step]]:
    for line, (subject, relation, object_) in _read(path):
        if (subject == UNKNOWN) == (object_ == UNKNOWN):
            raise InputError(f"{path.name}, line {line}: a query has {UNKNOWN} as either its subject or its object.")
        yield (object_, Step(relation, backward=True)) if subject == UNKNOWN else (subject, Step(relation))
