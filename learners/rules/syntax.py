"""The two shapes of rule, and their text, which is also their identity.

A path rule links two variables:     playsSport(x,y) <- playsForTeam(x,z), teamPlaysSport(z,y)
A trait rule speaks of one:          cityInCountry(x,"Peru") <- cityInRegion(x,"Cusco")
                                     athlete(x) <- playsForTeam(x,_)

Constants are quoted, `_` stands for anything, and an empty body is `true`.
"""

import json
import re
from functools import lru_cache
from typing import NamedTuple

NO_OBJECT = ""
"""Stands as the object of a category's fact, as it does in a claim."""

ARROW = " <- "
_LINKS = "zwvut"
LONGEST_PATH = len(_LINKS) + 1

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_BARE = r'[^\s(),"#]+'
_ATOM = re.compile(rf"\s*({_QUOTED}|{_BARE})\(\s*({_QUOTED}|\w)\s*(?:,\s*({_QUOTED}|\w)\s*)?\)\s*(?:,|$)")


class Step(NamedTuple):
    """A relation, followed from subject to object or backward."""

    relation: str
    backward: bool = False

    def atom(self, start: str, end: str) -> str:
        name = self.relation if re.fullmatch(_BARE, self.relation) else _quote(self.relation)
        if end == NO_OBJECT:
            return f"{name}({start})"
        return f"{name}({end},{start})" if self.backward else f"{name}({start},{end})"


class Trait(NamedTuple):
    """What can hold of one entity: a step leads from it to a constant, or to anything (None)."""

    step: Step
    constant: str | None = None

    def __str__(self) -> str:
        return self.step.atom("x", "_" if self.constant is None else self.constant and _quote(self.constant))


class PathRule(NamedTuple):
    """The relation holds between the two ends of these steps; with no steps, of an entity and itself."""

    relation: str
    steps: tuple[Step, ...]

    def __str__(self) -> str:
        variables = ["x", *_LINKS[: len(self.steps) - 1], "y"] if self.steps else ["x"]
        body = ", ".join(step.atom(*variables[i : i + 2]) for i, step in enumerate(self.steps))
        return Step(self.relation).atom("x", variables[-1]) + ARROW + (body or "true")


class TraitRule(NamedTuple):
    """What has the body's trait has the head's; with no body, anything may."""

    head: Trait
    body: Trait | None

    def __str__(self) -> str:
        return f"{self.head}{ARROW}{self.body or 'true'}"


Rule = PathRule | TraitRule


def parse_rule(text: str) -> Rule:
    """The rule whose text this is, or a ValueError."""
    head_text, arrow, body_text = text.partition(ARROW)
    if not arrow:
        raise ValueError(f"a rule needs{ARROW}between its head and its body")
    head, body = parse_trait(head_text), parse_trait(body_text)
    if head and (body or body_text.strip() == "true"):
        return TraitRule(head, body)

    steps, variables = [], ["x"]
    for relation, first, second in [] if body_text.strip() == "true" else _atoms(body_text):
        following = first if second == variables[-1] else second
        if variables[-1] not in (first, second) or following in variables or not following.isalpha():
            raise ValueError("the body must be a chain of facts from x to y, or one fact about x")
        steps.append(Step(relation, backward=following == first))
        variables.append(following)
    (relation, *ends), *others = _atoms(head_text)
    if others or ends != ["x", variables[-1]]:
        raise ValueError("the head must be one fact about the two ends of the body")
    if len(steps) > LONGEST_PATH:
        raise ValueError(f"a path may have at most {LONGEST_PATH} steps")
    return PathRule(relation, tuple(steps))


@lru_cache(maxsize=1 << 17)  # The many rules of a file share far fewer traits.
def parse_trait(text: str) -> Trait | None:
    """The trait whose text this is; None for `true`, or for the parts of a path rule."""
    if text.strip() == "true":
        return None
    (relation, first, second), *others = _atoms(text)
    other = second if first == "x" else first
    if others or "x" not in (first, second) or other.isalnum():
        return None
    return Trait(Step(relation, backward=first != "x"), None if other == "_" else _unquote(other))


def _atoms(text: str) -> list[tuple[str, str, str]]:
    atoms: list[tuple[str, str, str]] = []
    position = 0
    while position < len(text) or not atoms:
        if not (match := _ATOM.match(text, position)):
            raise ValueError(f"expected a fact such as borders(x,y) at {text[position:]!r}")
        atoms.append((_unquote(match[1]), match[2], match[3] or NO_OBJECT))
        position = match.end()
    return atoms


def _quote(name: str) -> str:
    return json.dumps(name, ensure_ascii=False).replace("<-", r"\u003c-")


def _unquote(text: str) -> str:
    return json.loads(text) if text.startswith('"') else text
