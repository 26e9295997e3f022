"""The ontology's YAML file, read with a line number for every mistake, and written back."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import fields
from typing import Any, NamedTuple

import yaml

from kb.ontology import owl, tree
from kb.ontology.definition import Declaration, Definition, OntologyError, Place, Problem, Seed, did_you_mean, tidy
from kb.ontology.tree import Node
from learners.decoding import decode
from learners.ontology import Category, Relation

LARGEST_FILE = 10 << 20
"""Room for half a million seeds."""

SECTIONS: dict[str, type[Declaration]] = {"categories": Category, "relations": Relation}
EXAMPLES = {"seeds": True, "negatives": False}
REFERENCES = {"domain", "range", "parents", "overlaps", "inverse", "excludes"}
TRUTH = dict.fromkeys(["true", "yes", "on", "y", "1"], True) | dict.fromkeys(
    ["false", "no", "off", "n", "0", ""], False
)


class OntologyFile(NamedTuple):
    name: str
    definition: Definition
    lines: dict[Place, int]
    notes: Sequence[str] = ()

    def locate(self, problem: Problem) -> str:
        line = self.lines.get(problem.place) or self.lines.get((problem.place[0], ""))
        where = f"{self.name}, line {line}" if line else f"{self.name}, with the changes made in the site"
        where = where if self.lines else self.name
        other = f" See line {self.lines[problem.other]}." if problem.other in self.lines else ""
        return f"{where}: {problem.message}{other}"


def read(content: bytes, name: str) -> OntologyFile:
    """Check the file's form. Whether what it says makes sense is for `checks`."""
    if len(content) > LARGEST_FILE:
        raise OntologyError([f"{name} is larger than {LARGEST_FILE >> 20} MB, the limit for an ontology."])
    if schema := owl.read(content, name):
        return OntologyFile(name, schema.definition, {}, schema.notes)
    try:
        reading = _Reading(tree.parse(decode(content).replace("\N{NO-BREAK SPACE}", " ")))
    except tree.TreeError as error:
        raise OntologyError([f"{name}, line {error.line}: {error.message}"]) from error
    if reading.mistakes:
        raise OntologyError([f"{name}, line {line}: {message}" for line, message in sorted(reading.mistakes)])
    return OntologyFile(name, Definition.of(reading.declarations, reading.seeds), reading.lines)


def write(definition: Definition) -> str:
    bodies: dict[str, dict[str, Any]] = {
        name: {
            key: list(value) if isinstance(value, tuple) else value
            for key in _keys(type(each))
            if (value := getattr(each, key))
        }
        for name, each in definition.declarations.items()
    }
    for seed in definition.seeds:
        examples = bodies[seed.predicate].setdefault("seeds" if seed.true else "negatives", [])
        examples.append([seed.subject, seed.object] if seed.object else seed.subject)
    sections = {
        section: {name: bodies[name] for name, each in definition.declarations.items() if isinstance(each, kind)}
        for section, kind in SECTIONS.items()
    }
    return yaml.safe_dump(sections, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)


def _keys(kind: type[Declaration]) -> dict[str, object]:
    """Each key of a declaration, with its type."""
    return {field.name: field.type for field in fields(kind) if field.name != "name"}


def _plain(key: str) -> str:
    """`Inverse Functional` and `inverseFunctional` are `inverse_functional`."""
    return re.sub(r"[\s_-]", "", key.casefold())


class _Reading:
    """One walk over the tree, which goes on after a mistake in order to report them all."""

    def __init__(self, root: Node) -> None:
        self.mistakes: list[tuple[int, str]] = []
        self.lines: dict[Place, int] = {}
        self.seeds: list[Seed] = []
        predicates = [
            (SECTIONS[section], self._text(name, "A predicate's name"), name.line, body)
            for section, _, node in self._entries(root, SECTIONS, "the file")
            for name, body in self._predicates(node, section)
        ]
        if not predicates and not self.mistakes:
            self.mistakes.append((root.line, "The file has no categories. Start it with a line “categories:”."))
        self._spellings = {name.casefold(): name for _, name, _, _ in predicates}
        self.declarations = [self._declaration(*predicate) for predicate in predicates]

    def _predicates(self, node: Node, section: str) -> list[tuple[Node, Node]]:
        """A mapping of names to bodies, or a list of names and of such mappings."""
        if node.items is not None:
            return [entry for item in node.items for entry in item.entries or [(item, Node(item.line, ""))]]
        return list(self._mapping(node, section))

    def _declaration(self, kind: type[Declaration], name: str, line: int, body: Node) -> Declaration:
        if (name, "") in self.lines:
            self.mistakes.append((line, f"{name} is already defined on line {self.lines[name, '']}."))
        self.lines[name, ""] = line
        types = _keys(kind)
        values: dict[str, Any] = {"domain": "", "range": ""} if kind is Relation else {}
        for key, key_line, node in self._entries(body, [*types, *EXAMPLES], name):
            self.lines[name, key], what = key_line, f"“{key}” of {name}"
            if key in EXAMPLES:
                for item in self._list(node, what):
                    seed = Seed(name, *self._names(item, name, kind), EXAMPLES[key])
                    self.seeds.append(seed)
                    self.lines.setdefault(seed, item.line)
            elif types[key] is bool:
                if (word := self._text(node, what).casefold()) not in TRUTH:
                    self.mistakes.append((node.line, f"{what} should be true or false, not “{word}”."))
                values[key] = TRUTH.get(word, False)
            elif types[key] is str:
                values[key] = self._value(node.items[0] if node.items and len(node.items) == 1 else node, key, what)
            else:
                values[key] = tuple(dict.fromkeys(self._value(item, key, what) for item in self._list(node, what)))
        return kind(name, **values)

    def _value(self, node: Node, key: str, what: str) -> str:
        text = self._text(node, what)
        if key == "phrase":
            return re.sub(r"\{ ?(subject|object) ?\}", lambda match: f"{{{match[1].lower()}}}", text, flags=re.I)
        return self._spellings.get(text.casefold(), text) if key in REFERENCES else text

    def _names(self, item: Node, predicate: str, kind: type[Declaration]) -> tuple[str, str]:
        what = f"A seed of {predicate}"
        if kind is Category:
            return self._text(item, what), ""
        if item.items is None or len(item.items) != 2:
            self.mistakes.append((item.line, f"{what} should be a pair of names, such as [Lima, Peru]."))
            return "", ""
        return self._text(item.items[0], what), self._text(item.items[1], what)

    def _entries(self, node: Node, known: Collection[str], owner: str) -> Iterator[tuple[str, int, Node]]:
        spellings, seen = {_plain(key): key for key in known}, set()
        for key_node, value in self._mapping(node, owner):
            typed = self._text(key_node, "A key")
            if (key := spellings.get(_plain(typed))) is None:
                hint = did_you_mean(typed, known) or f" The keys are: {', '.join(known)}."
                self.mistakes.append((key_node.line, f"Unknown key “{typed[:100]}” in {owner}.{hint}"))
            elif key in seen:
                self.mistakes.append((key_node.line, f"“{key}” stands twice in {owner}."))
            else:
                seen.add(key)
                yield key, key_node.line, value

    def _mapping(self, node: Node, owner: str) -> tuple[tuple[Node, Node], ...]:
        if node.entries is None and node.text not in ("", "~", "null"):
            self.mistakes.append((node.line, f"Expected lines of the form “key: value” in {owner}."))
        return node.entries or ()

    def _list(self, node: Node, what: str) -> tuple[Node, ...]:
        """One item may stand without brackets. An item left empty is passed over."""
        if node.text is not None and re.search("[,;]", node.text):
            self.mistakes.append((node.line, f"{what} should be a list in brackets, such as [one, another]."))
            return ()
        return tuple(item for item in (node.items if node.items is not None else [node]) if item.text != "")

    def _text(self, node: Node, what: str) -> str:
        if node.text is None:
            self.mistakes.append((node.line, f"{what} should be text. Put it in quotation marks if it has : [ or {{."))
        return tidy(node.text or "")
