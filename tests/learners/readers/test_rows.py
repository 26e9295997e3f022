from itertools import accumulate

from learners.corpus.document import Document, Span, Table

UNKNOWN = ["Quorn", "Wexham", "Yarrow", "Jessop"]


def table(rows, headers):
    cells = [cell for row in rows for cell in row]
    ends = accumulate(len(cell) + 1 for cell in cells)
    spans = iter([Span(end - len(cell) - 1, end - 1) for end, cell in zip(ends, cells, strict=True)])
    text = "\n".join("\t".join(row) for row in rows)
    return Document(text, tables=(Table(tuple(tuple(next(spans) for _ in row) for row in rows), headers),))


def new_pairs(mind, world, page, **more):
    reader = mind([*world.documents, page], world.ontology, **more)
    return reader, {(city, country) for city, name, country in reader.learn(4) if name == "cityIn" and city in UNKNOWN}


def test_columns_of_known_pairs_teach_the_rest_and_show_the_row(mind, world):
    new = list(zip(UNKNOWN, world.countries, strict=False))
    reader, pairs = new_pairs(mind, world, table([*list(world.cities.items())[:20], *new], ("", "")))
    assert pairs == set(new)
    (evidence,) = reader.findings["Quorn", "cityIn", world.countries[0]].evidence
    assert reader.quote(evidence) == f"Quorn\t{world.countries[0]}"
    assert (reader.quote(evidence, "subject"), reader.quote(evidence, "object")) == new[0]


def test_of_two_columns_of_the_right_category_only_the_one_that_agrees_is_read(mind, world):
    known = [(country, city, world.countries[~n]) for n, (city, country) in enumerate([*world.cities.items()][:20])]
    new = [(world.countries[n], city, world.countries[n + 5]) for n, city in enumerate(UNKNOWN)]
    _, pairs = new_pairs(mind, world, table(known + new, ("State", "Town", "Twinned with")))
    assert pairs == {(city, country) for country, city, _ in new}


def test_a_second_city_of_a_known_name_does_not_discredit_the_table(mind, world):
    known, new = list(world.cities.items())[:20], list(zip(UNKNOWN, world.countries, strict=False))
    namesakes = [(city, world.countries[~n]) for n, (city, _) in enumerate(known[:8])]
    assert new_pairs(mind, world, table(known + namesakes + new, ("", "")))[1] == set(new)


def test_with_the_relations_word_for_a_header_one_known_pair_will_do(mind, world):
    ontology = world.ontology.replace('"functional"', '"phrase": "{subject} is located in {object}", "functional"')
    new = list(zip(UNKNOWN, world.countries, strict=False))
    page = table([next(iter(world.cities.items())), *new], ("City", "Located in"))
    believed = mind([*world.documents, page], ontology).learn(4)
    assert {(city, "cityIn", country) for city, country in new} <= set(believed)


def test_a_table_whose_pairs_nothing_confirms_teaches_no_relation(mind, world):
    rows = list(zip([*list(world.cities)[:20], *UNKNOWN], world.countries[7:], strict=False))
    assert new_pairs(mind, world, table(rows, ("City", "Country")))[1] == set()
