"""YAML as a tree of text with line numbers. Nothing is converted, so `NO`, `on` and `007` stay names."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import yaml

DEEPEST = 10
"""An ontology nests five deep."""
MOST_NODES = 1_000_000
"""Aliases count as what they stand for, so a small file cannot swell past this."""


class TreeError(Exception):
    def __init__(self, line: int, message: str) -> None:
        self.line, self.message = line, message


@dataclass(frozen=True)
class Node:
    line: int
    text: str | None = None
    items: tuple["Node", ...] | None = None
    entries: tuple[tuple["Node", "Node"], ...] | None = None
    size: int = 1


def parse(text: str) -> Node:
    """The file's one document."""
    try:
        events = yaml.parse(text, Loader=yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader)
        anchors: dict[str, Node] = {}
        documents = [_node(event, events, anchors, 0) for event in events if isinstance(event, yaml.NodeEvent)]
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text.splitlines()) from error
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, max(0, text.find(chr(error.character)))) + 1
        raise TreeError(line, "This is not a text file: it has a control character. Save it as UTF-8.") from error
    documents = [document for document in documents if document.text != ""]
    if len(documents) > 1:
        raise TreeError(documents[1].line, "A second YAML document starts here. Remove the “---” above it.")
    return documents[0] if documents else Node(1, "")


def _node(event: Any, events: Iterator[Any], anchors: dict[str, Node], depth: int) -> Node:
    line = event.start_mark.line + 1
    if isinstance(event, yaml.AliasEvent):
        if event.anchor not in anchors:
            raise TreeError(line, f"Unknown alias *{event.anchor}. Put a name that starts with * in quotation marks.")
        return anchors[str(event.anchor)]
    if event.tag and not event.tag.startswith("tag:yaml.org,2002:str"):
        raise TreeError(line, "YAML tags are not read. Put a name that starts with ! in quotation marks.")
    if isinstance(event, yaml.ScalarEvent):
        node = Node(line, event.value)
    elif depth > DEEPEST:
        raise TreeError(line, f"The file nests more than {DEEPEST} deep.")
    else:
        children, size = [], 1
        while not isinstance(child := next(events), yaml.CollectionEndEvent):
            children.append(_node(child, events, anchors, depth + 1))
            if (size := size + children[-1].size) > MOST_NODES:
                raise TreeError(line, f"With its aliases spelled out, the file has over {MOST_NODES:,} values.")
        if isinstance(event, yaml.SequenceStartEvent):
            node = Node(line, items=tuple(children), size=size)
        else:
            node = Node(line, entries=tuple(zip(children[::2], children[1::2], strict=True)), size=size)
    if event.anchor:
        anchors[event.anchor] = node
    return node


def _syntax_error(error: yaml.MarkedYAMLError, lines: list[str]) -> TreeError:
    line = min((error.problem_mark.line if error.problem_mark else 0) + 1, max(len(lines), 1))
    text = "".join(lines[line - 1 : line])
    if "\t" in text[: len(text) - len(text.lstrip())]:
        return TreeError(line, "The line is indented with a tab. YAML needs spaces.")
    if text.startswith("```"):
        return TreeError(line, "This is Markdown's fence around the YAML. Remove the lines of ```.")
    if "{subject}" in text or "{object}" in text:
        return TreeError(line, "This is not valid YAML. Put the phrase in straight quotation marks.")
    opened = (
        f", {error.context} from line {error.context_mark.line + 1}" if error.context and error.context_mark else ""
    )
    return TreeError(line, f"This is not valid YAML: {error.problem}{opened}.")
