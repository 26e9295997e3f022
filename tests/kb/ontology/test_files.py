import pytest

from kb.models import Change
from kb.ontology import files, updates
from kb.ontology.definition import OntologyError
from tests.knowledge import ONTOLOGY, SEEDS, load, statuses

pytestmark = pytest.mark.django_db


def read(text, encoding="utf-8"):
    return files.read(text.encode(encoding), "ontology.yaml").definition


def test_seeds_are_always_text():
    seeds = read("categories:\n  code:\n    seeds: [NO, on, 007, null, 1.10, 2020-01-01]").seeds
    assert [seed.subject for seed in seeds] == ["NO", "on", "007", "null", "1.10", "2020-01-01"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(encoding):
    text = ONTOLOGY.replace("Paris", "Orléans")
    typed = text.replace("seeds", "Seeds").replace("categories", "CATEGORIES").replace("[place]", "Place")
    assert read(typed.replace("true", "Yes").replace("\n", " \r\n\r\n"), encoding) == read(text)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seeds: [Paris]", "seed: [Paris]", "line 5: Unknown key “seed” in city. Did you mean “seeds”?"),
        ("domain: city", "domain: cty", "line 13: Unknown category “cty” .* Did you mean “city”?"),
        ("    domain: city\n", "", "line 12: cityIn needs a category for “domain”"),
        ("domain: city", "domain: borders", "line 13: .* borders is not one"),
        ("  place:", "  place: {parents: [city]}", "line 2: The parents form a cycle: place → city → place"),
        ("  person:", "  city:", "line 9: city is already defined on line 3"),
        ("  person:", "  person:\n    parents: [city, country]", "line 10: person can have no members"),
        ("[France]", "[France, Paris]", "line 8: .*city exclude each other. See line 5"),
        ("negatives: [Paris]", "seeds: [Ada]\n    negatives: [Ada]", "line 11: .*cannot both hold and not hold"),
        ("[[Paris, France]]", "[[Paris, France], [Paris, Peru]]", "line 16: .*cityIn is functional"),
        ("[[Paris, France]]", "[[France, Paris]]", "line 16: .*exclude each other"),
        ("[[Paris, France]]", "[Paris, France]", "line 16: .*should be a pair"),
        ("irreflexive: true", "irreflexive: true\n    seeds: [[Peru, Peru]]", "line 22: .*irreflexive"),
        ("irreflexive: true", "antisymmetric: true", "line 17: No pair can satisfy borders"),
        ("functional: true", "functional: maybe", "line 15: .*true or false"),
        ("functional: true", "phrase: '{subject} is in'", "line 15: .*needs both"),
        ("functional: true", "phrase: {subject} is in {object}", "line 15: .*quotation marks"),
        ("[France]", "France, Peru", "line 8: .*list in brackets"),
        ("[France]", "[France", "from line 8"),
        ("    seeds: [France]", "\tseeds: [France]", "line 8: .*tab"),
        ("[France]", "[" * 50 + "]" * 50, "line 8: .*nests"),
        ("[France]", "[Fra\0nce]", "line 8: .*not a text file"),
        (ONTOLOGY, "", "has no categories"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_reported_with_its_line_and_changes_nothing(old, new, message):
    load()
    with pytest.raises(OntologyError, match=message):
        load(ONTOLOGY.replace(old, new, 1))
    assert statuses() == SEEDS
    assert Change.objects.count() == 1


def test_aliases_work_but_cannot_swell_a_file():
    assert len(read("categories:\n  a: {seeds: &some [x, y]}\n  b: {negatives: *some}").seeds) == 4
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 10)}]" for n in range(1, 10)]
    with pytest.raises(OntologyError, match="aliases"):
        read("\n".join(["l0: &l0 x", *levels]))


def test_a_dump_loads_back_unchanged():
    load(ONTOLOGY.replace("[France]", "[France, NO, '007', 'Korea, North', 'a: b', Côte d'Ivoire]"))
    assert not load(updates.dump()).altered
