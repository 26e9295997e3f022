import pytest

from learners.snapshot import Identity, Referent, Term, concept_id

GEORGIAS = [
    {
        "title": "Georgia (country)",
        "text": "Georgia is a country in the Caucasus, beside Armenia. Tbilisi is its capital.",
    },
    {"title": "Georgia (state)", "text": "Georgia is a state in America, beside Florida. Atlanta is its capital."},
    "The road from Florida to Atlanta runs through Georgia.",
    "From Armenia they crossed the Caucasus into Georgia.",
]


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("A fox ran. We saw two foxes.", "foxes", "fox"),
        ("We saw a fly. The flies were dead.", "flies", "fly"),
        ("She wore a scarf. We sell scarves.", "scarves", "scarf"),
        ("We saw a woodlouse. Birds feed on woodlice.", "woodlice", "woodlouse"),
        ("He ate a chili. We sell chilies.", "chilies", "chili"),
        ("They had acute renal failure (ARF). Most cases of ARF were mild.", "ARF", "acute renal failure"),
        ("We heard Wolfgang Amadeus Mozart. They say that Mozart wrote fast.", "Mozart", "Wolfgang Amadeus Mozart"),
        ("A river runs there. We rowed on the River Thames. Boats crowd the Thames.", "Thames", "River Thames"),
        ("They sued Texaco Inc in May. Shares in Texaco fell.", "Texaco Inc", "Texaco"),
    ],
)
def test_synonyms_are_one_concept(mind, text, first, second):
    reader = mind([text])
    assert reader.meant(first) == reader.meant(second) == {(second, "")}


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("We flew to Turkey. They ate a turkey.", "Turkey", "turkey"),
        ("He wore shorts. The fuse blew after a short.", "shorts", "short"),
        ("The west is dry. We left West Virginia for Virginia.", "Virginia", "West Virginia"),
        ("The Ohio River is a river. It flows past Ohio.", "Ohio", "Ohio River"),
    ],
)
def test_other_names_stay_apart(mind, text, first, second):
    reader = mind([text])
    assert (reader.meant(first), reader.meant(second)) == ({(first, "")}, {(second, "")})


@pytest.mark.parametrize(
    ("said", "names"),
    [
        ("Major Thomas Mitchell", {"Thomas Mitchell"}),
        ("Lt. James Cook", {"James Cook"}),
        ("Lieutenant-General Sergey Rudskoy", {"Sergey Rudskoy"}),
        ("Attorney General Dana Boente", {"Dana Boente"}),
        ("Labour MP David Winnick", {"Labour", "David Winnick"}),
        ("Baton Rouge Mayor Sharon Weston Broome", {"Baton Rouge", "Sharon Weston Broome"}),
        ("Commerzbank CEO Martin Zielke", {"Commerzbank", "Martin Zielke"}),
        ("Fiat Chief Executive Officer Sergio Marchionne", {"Fiat", "Sergio Marchionne"}),
        ("General Motors Corp", {"General Motors Corp"}),
        ("the Attorney General", {"Attorney General"}),
    ],
)
def test_titles_and_offices_are_no_part_of_a_name(mind, said, names):
    assert set(mind([f"We wrote to {said} about it."]).index.concepts.name) == names


def test_a_heading_is_no_name_unless_prose_says_it(mind):
    text = (
        "Auditing Packages\n\nWe list packages, as “Auditing Packages” says.\n\n"
        "Kali Linux\n\nIt has a red hat.\n\nRed Hat\n\nThey work for Red Hat."
    )
    names = set(mind([text]).index.concepts.name)
    assert {"Kali Linux", "Red Hat"} <= names and "auditing packages" not in map(str.lower, names)


@pytest.mark.parametrize(("title", "best"), [("", "Mozart"), ("Wolfgang Amadeus Mozart", "Wolfgang Amadeus Mozart")])
def test_a_seed_is_its_concepts_best_name_unless_a_title_has_another(mind, title, best):
    document = {"title": title, "text": "We heard Wolfgang Amadeus Mozart in Bonn. They say that Mozart wrote fast."}
    reader = mind([document], {"categories": {"composer": {"seeds": ["Mozart"]}}})
    assert reader.meant("Mozart") == reader.meant("Wolfgang Amadeus Mozart") == {(best, "")}


def test_no_singular_is_invented(mind):
    assert mind(["The dog had rabies."]).meant("rabies") == {("rabies", "")}


def test_a_surname_means_whoever_its_document_named_and_merges_nobody(mind):
    reader = mind(["We met Boris Johnson. Then Mr Johnson left.", "They saw Lyndon Johnson. Later Mr Johnson spoke."])
    assert reader.meant("Johnson") == {("Boris Johnson", ""), ("Lyndon Johnson", "")}


def test_one_name_has_several_senses_and_each_document_takes_the_one_that_it_is_like(mind):
    index = mind(GEORGIAS).index
    senses = index.concepts.meanings(["Georgia"])["Georgia"]
    assert {index.concepts.sense[row]: index.concepts.count[row] for row in senses} == {"country": 3, "state": 3}


def test_a_trainer_can_split_a_name_that_no_document_is_about(mind):
    texts = [f"{who} saw engines and wheels at Jaguar." for who in ("We", "They", "You")]
    texts += [f"{who} heard guitars and drums from Jaguar." for who in ("We", "They")]
    concepts = mind(texts, senses={"Jaguar": True}).index.concepts
    assert concepts.count[concepts.meanings(["Jaguar"])["Jaguar"]].tolist() == [3, 2]


def test_a_trainer_can_undo_a_split(mind):
    assert len(mind(GEORGIAS, senses={"Georgia": False}).meant("Georgia")) == 1


def test_a_trainer_can_undo_a_merge_or_make_one(mind):
    text = "We heard Wolfgang Amadeus Mozart in Bombay. They say that Mozart never saw Mumbai."
    words = (
        Identity(Referent("Wolfgang Amadeus Mozart"), Referent("Mozart"), same=False),
        Identity(Referent("Mumbai"), Referent("Bombay"), same=True),
    )
    reader = mind([text], identities=words)
    assert (reader.meant("Mozart"), reader.meant("Bombay")) == ({("Mozart", "")}, {("Mumbai", "")})


def test_a_merged_name_leaves_its_id_as_a_way_to_the_concept(mind):
    concepts = mind(["They sued Texaco Inc in May. Shares in Texaco fell."]).index.concepts
    assert concepts.rows[concept_id("Texaco Inc")] == concepts.rows[concept_id("Texaco")]


def test_a_vocabulary_keeps_its_ids_and_synonyms_and_ALL_never_matches_all(mind):
    terms = (Term("D1", "acute lymphoblastic leukemia", ("ALL",)), Term("D2", "gout"))
    concepts = mind(["We saw all the children. Two had ALL last year."], terms=terms).index.concepts
    assert concepts.count[concepts.rows["D1"]] == 1
    assert "D2" not in concepts.rows


@pytest.mark.parametrize("seed", ["lead", "Gone with the Wind", "gone with the wind", "type 2 diabetes", "007"])
def test_a_seed_is_found_whatever_it_looks_like(mind, seed):
    text = "They lead us. We read Gone with the Wind. He has type 2 diabetes. Ask 007 now."
    reader = mind([text], {"categories": {"thing": {"seeds": [seed]}}})
    reader.learn()
    assert reader.outcome.unmentioned == {}
