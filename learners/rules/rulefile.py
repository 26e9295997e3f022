"""A model as text: a table with one rule a line, each line standing alone, so that people can read and edit it.

confidence  support  rule                                           finds  weights
-           -        cityInCountry(x,y)                             y      is_answer=0.4 answers=1.7 ...
0.93        120      cityInCountry(x,y) <- capitalOf(x,y)           y      share=0.2 arrives=1.1 to=0.3 from=0.2
0.88        40       cityInCountry(x,"Peru") <- inRegion(x,"Cusco")
"""

import io
import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

import numpy as np

from learners.errors import InputError
from learners.rules.layout import PER_PATH
from learners.rules.ranking import FIRST_GUESS, GENERAL, Head, Model, WeightedPath
from learners.rules.syntax import ARROW, PathRule, Step, parse_rule
from learners.rules.traits import TraitRules, Traits

COLUMNS = ("confidence", "support", "rule", "finds", "weights")
PREAMBLE = """\
# Rules for `nell rules predict`, one a line, with tabs between the columns. You may delete and add lines.
# An answer is something that a rule concludes. Its score sums the weights of the path rules that find it, and the
# relation's own weights (the line with no body) for the evidence of all rules together.
"""
_ENDS = ("y", "x")
"""What a forward and a backward query find."""
_PATH_WEIGHTS = ("share", *PER_PATH)


def write_model(model: Model) -> Iterator[str]:
    """The file's lines: every relation's path rules, and then the trait rules; the most confident first."""
    traits, rules, graph = model.traits, model.trait_rules, model.traits.graph
    yield PREAMBLE + "\t".join(COLUMNS) + "\n"
    for step, head in sorted(model.heads.items()):
        relation, end = Step(graph.relations[step // 2]).atom("x", "y"), _ENDS[step % 2]
        yield f"-\t-\t{relation}\t{end}\t{_listed(GENERAL, head.weights)}\n"
        for one in sorted(head.paths, key=lambda one: -one.confidence):
            weights = _listed(_PATH_WEIGHTS, (one.share, *one.weights))
            yield f"{one.confidence:g}\t{one.support}\t{graph.path_rule(step, one.path)}\t{end}\t{weights}\n"

    text = cache(lambda trait: "true" if trait == traits.true else str(traits.name(trait)))
    rules = rules.take(np.lexsort((rules.body, rules.head, -rules.confidence, traits.step[rules.head])))
    for head, body, support, confidence in zip(*(column.tolist() for column in rules[:4]), strict=True):
        yield f"{confidence:g}\t{support}\t{text(head)}{ARROW}{text(body)}\n"


def read_model(text: str, traits: Traits, name: str) -> Model:
    """The rules in a file's text, less those about relations or entities that the graph lacks."""
    reader = _Reader(traits)
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        cells = line.strip().split("\t")
        if '"\t' in line or cells[-1].endswith('"'):
            # A spreadsheet has quoted some cells. No cell of ours ends with a quotation mark.
            cells = [cell[1:-1].replace('""', '"') if cell.endswith('"') else cell for cell in cells]
        if cells != [""] and not cells[0].startswith("#") and cells[0].lower() != COLUMNS[0]:
            try:
                reader.read(*cells)
            except ValueError as error:
                raise InputError(f"{name}, line {number}: {error}.") from error
    return reader.model()


class _Reader:
    def __init__(self, traits: Traits) -> None:
        self.traits, self.graph = traits, traits.graph
        self.known: dict[str, int] = {}
        """Traits' numbers by their text, which spares parsing most lines."""
        self.general: dict[int, tuple[float, ...]] = {}
        self.paths: dict[int, dict[tuple[int, ...], WeightedPath]] = {}
        self.trait_rules: list[float] = []

    def read(self, confidence: str, support: str = "", text: str = "", finds: str = "", *weights: str) -> None:
        if not text:
            raise ValueError("expected a confidence, a support and a rule, with tabs between them")
        if ARROW not in text and finds:
            self._read_general(text, finds, " ".join(weights))
            return
        chance, count = _number(confidence), _number(support)
        if not 0 <= chance <= 1:
            raise ValueError(f"a confidence lies between 0 and 1, unlike {confidence}")
        head, _, body = text.partition(ARROW)
        try:
            if head not in self.known or body not in self.known:
                if isinstance(rule := parse_rule(text), PathRule):
                    self._read_path(rule, chance, int(count), finds, " ".join(weights))
                    return
                self.known[head], self.known[body] = self.traits.number(rule.head), self.traits.number(rule.body)
        except KeyError:
            return
        if self.known[head] == self.traits.true:
            raise ValueError("the head must be a fact")
        self.trait_rules += (self.known[head], self.known[body], count, chance)

    def model(self) -> Model:
        head, body, support, confidence = np.array(self.trait_rules, float).reshape(-1, 4).T
        rules = TraitRules(head.astype(np.int64), body.astype(np.int64), support.astype(np.int64), *[confidence] * 2)
        heads = {
            step: Head(self.general.get(step, FIRST_GUESS), list(self.paths.get(step, {}).values()))
            for step in {*self.general, *self.paths}
        }
        return Model(self.traits, rules, heads)

    def _read_general(self, text: str, finds: str, weights: str) -> None:
        rule = parse_rule(text + ARROW + text)
        if not isinstance(rule, PathRule):
            raise ValueError("weights with no body belong to a relation, such as borders(x,y)")
        values = _values(GENERAL, weights)
        with suppress(KeyError):
            self.general |= dict.fromkeys(self._heads(rule.relation, finds), values)

    def _read_path(self, rule: PathRule, confidence: float, support: int, finds: str, weights: str) -> None:
        """A rule with no weights, as a person would add it, has its confidence for its share."""
        share, *rest = _values(_PATH_WEIGHTS, weights or f"share={confidence}")
        if share < 0:
            raise ValueError("a share cannot be negative")
        forward = tuple(map(self.graph.step_id, rule.steps))
        for head in self._heads(rule.relation, finds):
            path = self.graph.reversed(forward) if head % 2 else forward
            self.paths.setdefault(head, {})[path] = WeightedPath(path, share, confidence, support, tuple(rest))

    def _heads(self, relation: str, finds: str) -> list[int]:
        if finds not in ("", *_ENDS):
            raise ValueError(f"a rule finds x or y, not {finds}")
        return [self.graph.step_id(Step(relation, end == "x")) for end in _ENDS if finds in ("", end)]


def _listed(names: tuple[str, ...], values: tuple[float, ...]) -> str:
    return " ".join(f"{name}={value:g}" for name, value in zip(names, values, strict=True))


def _values(names: tuple[str, ...], text: str) -> tuple[float, ...]:
    given = {name: value for name, _, value in (item.partition("=") for item in text.split())}
    if unknown := sorted(given.keys() - names):
        raise ValueError(f"there is no weight called {unknown[0]}; this line may have {', '.join(names)}")
    return tuple(_number(given.get(name, "0")) for name in names)


def _number(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not abs(value) < 1e15:
        raise ValueError(f'expected a number, not "{text}"')
    return value
