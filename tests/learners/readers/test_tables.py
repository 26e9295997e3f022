import pytest
from msgspec.structs import replace

from learners.corpus.document import Document, Span, Table

UNKNOWN = ["Quorn", "Wexham", "Yarrow", "Jessop"]


def table(names, header=""):
    starts = [sum(len(name) + 1 for name in names[:number]) for number in range(len(names))]
    rows = tuple((Span(start, start + len(name)),) for start, name in zip(starts, names, strict=True))
    return Document("\n".join(names), tables=(Table(rows, (header,)),))


def learn(mind, world, page, **more):
    reader = mind([*world.documents, page], world.ontology, **more)
    return reader, {subject for subject, predicate, _ in reader.learn(3) if predicate == "city"} & set(UNKNOWN)


def test_a_list_of_known_members_teaches_the_rest_and_shows_the_row(mind, world):
    reader, cities = learn(mind, world, table([*list(world.cities)[:20], *UNKNOWN]))
    assert cities == set(UNKNOWN)
    assert [reader.quote(evidence) for evidence in reader.findings["Quorn", "city", ""].evidence] == ["Quorn"]


def test_with_a_telling_header_one_known_member_will_do(mind, world):
    assert learn(mind, world, table([next(iter(world.cities)), *UNKNOWN], "City"))[1] == set(UNKNOWN)


def test_a_list_that_mixes_exclusive_categories_is_not_trusted(mind, world):
    assert learn(mind, world, table([*list(world.cities)[:20], *world.painters[:8], *UNKNOWN]))[1] == set()


@pytest.mark.parametrize(("known", "taught"), [(1, set()), (2, set(UNKNOWN))])
def test_a_page_about_the_category_does_not_make_its_menu_a_list_of_members(mind, world, known, taught):
    page = replace(table([*list(world.cities)[:known], *UNKNOWN]), title="Life in cities")
    assert learn(mind, world, page)[1] == taught
