"""Tables of facts, vocabularies and sheets of examples, told apart by their headings."""

import re
from collections.abc import Callable, Collection

from kb.exports.cells import unescape
from kb.imports import nell
from kb.imports.records import Contents, Entry, Fact, mention, standing
from learners.errors import InputError
from learners.tabular import NoHeaderError, Sheet, heading_key, read_table

TRIPLE = ("subject", "predicate", "object")
FACT_EXTRAS = ("subject", "object", "subject_id", "object_id", "status", "confidence", "verdict")
FACT_ALIASES = {
    "subject": ("head", "entity", "entity1", "source", "from"),
    "predicate": ("relation", "property", "relationship"),
    "object": ("tail", "value", "entity2", "target", "to"),
    "confidence": ("probability", "score", "prob", "conf", "certainty", "weight"),
}
TERM_EXTRAS = ("id", "synonyms", "category")
TERM_ALIASES = {
    "name": ("preferred name", "preferred label", "preferred term", "label", "term", "seed", "example", "subject"),
    "id": ("identifier", "code", "concept id", "term id", "iri", "uri"),
    "synonyms": ("synonym", "aliases", "alias", "alt labels", "alt label", "other names"),
    "category": ("categories", "type", "class", "semantic type"),
}
LAYOUTS = (
    "A table of facts has the columns subject, predicate, object. A vocabulary has id, name, synonyms, category. "
    "A sheet of examples has a column for each category. For a plain list of names, give --category."
)


def read(content: bytes, name: str, predicates: Collection[str], *, category: str, approve: bool) -> Contents:
    """`category` is that of every name in a list, or in a vocabulary's rows that give none."""
    known = set(map(heading_key, predicates))
    layouts: list[Callable[[], Contents | None]] = [
        lambda: _facts(content, name, approve),
        lambda: _vocabulary(content, name, category),
    ]
    mistake = None
    for layout in layouts:
        try:
            if contents := layout():
                return contents
        except NoHeaderError:
            continue
        except InputError as error:
            mistake = mistake or error
    if category:
        return _terms(read_table(content, ["name"], aliases={"name": [category]}, headerless=True, name=name), category)
    if contents := _examples(content, name, known):
        return contents
    try:
        return _rows(read_table(content, TRIPLE[:2], optional=TRIPLE[2:], headerless=True, name=name))
    except InputError as error:
        raise mistake or InputError(f"{error}\n{LAYOUTS}") from None


def _facts(content: bytes, name: str, approve: bool) -> Contents | None:
    optional = (*FACT_EXTRAS, *nell.OWN_COLUMNS)
    sheet = read_table(content, ["predicate"], optional=optional, aliases=FACT_ALIASES, name=name)
    if any(sheet.columns[nell.OWN_COLUMNS[0]]):  # NELL's format, which a spreadsheet has saved again.
        return nell.read_sheet(content, name, approve=approve)
    return _rows(sheet) if any(sheet.columns["subject"]) or any(sheet.columns["subject_id"]) else None


def _rows(sheet: Sheet) -> Contents:
    contents = Contents(sheet.name)
    columns = [sheet.columns.get(column, [""] * len(sheet)) for column in ("predicate", *FACT_EXTRAS)]
    scored = any(sheet.columns.get("confidence", ()))
    for line, *cells in zip(sheet.lines, *columns, strict=True):
        predicate, subject, object, subject_id, object_id, status, confidence, verdict = map(unescape, cells)
        try:
            sides = (mention(*side, exported=bool(status)) for side in [(subject, subject_id), (object, object_id)])
            contents.facts.append(
                Fact(line, predicate, next(sides), next(sides), *standing(status, confidence, verdict, scored=scored))
            )
        except InputError as error:
            contents.problems.append((line, str(error)))
    return contents


def _vocabulary(content: bytes, name: str, category: str) -> Contents | None:
    sheet = read_table(content, ["name"], optional=TERM_EXTRAS, aliases=TERM_ALIASES, name=name)
    return _terms(sheet, category) if category or any(any(sheet.columns[each]) for each in TERM_EXTRAS) else None


def _terms(sheet: Sheet, category: str) -> Contents:
    """Commas never separate synonyms, since names have them: "Leukemia, Acute"."""
    contents = Contents(sheet.name)
    names, ids, synonyms, categories = (sheet.columns.get(each, [""] * len(sheet)) for each in ("name", *TERM_EXTRAS))
    separator = re.compile(r"[|\n]" if any("|" in cell for cell in synonyms) else r"[;\n]")
    if not any(map(separator.search, synonyms)):
        commas = [line for line, cell in zip(sheet.lines, synonyms, strict=True) if ", " in cell]
        contents.notes += [
            (line, "Its synonyms were read as one name. Put | or ; between them.") for line in commas[:1]
        ]
    for line, name, id, others, kinds in zip(sheet.lines, names, ids, synonyms, categories, strict=True):
        try:
            if not (term := mention(unescape(name), unescape(id))).name:
                raise InputError("The row has no name.")
            spelled = (mention(each).name for each in separator.split(unescape(others)))
            aliases = tuple(dict.fromkeys(each for each in spelled if each and each != term.name))
        except InputError as error:
            contents.problems.append((line, str(error)))
            continue
        if term.id or aliases:
            contents.entries.append(Entry(line, term.id, term.name, aliases))
        memberships = (each.strip() for each in re.split(r"[|;,\n]", kinds or category))
        contents.facts += [Fact(line, each, term) for each in memberships if each]
    return contents


def _examples(content: bytes, name: str, known: Collection[str]) -> Contents | None:
    """A column for each category, under its name."""
    try:
        sheet = read_table(content, name=name)
    except InputError:
        return None
    headings = [heading_key(heading) in known for heading in sheet.columns]
    if not any(headings) or (len(headings) > 1 and not headings[0] and not any(headings[2:])):
        return None  # A first row such as "Lima, city" is a fact, and no header.
    contents = Contents(name)
    for heading, cells in sheet.columns.items():
        for line, cell in zip(sheet.lines, cells, strict=True):
            try:
                contents.facts += [Fact(line, heading, mention(unescape(cell)))] if cell else []
            except InputError as error:
                contents.problems.append((line, str(error)))
    return contents
