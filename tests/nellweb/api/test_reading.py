import feedparser
import pytest

from kb import exports
from kb.imports import loading
from kb.models import Belief
from learners.snapshot import concept_id
from tests import atlas
from tests.knowledge import iterate

LIMA, PERU = concept_id("Lima"), concept_id("Peru")


def said(beliefs):
    return [" ".join(filter(None, (each["subject"], each["predicate"], each["object"]))) for each in beliefs]


@pytest.mark.parametrize("order", ["confidence", "claim"])
@pytest.mark.parametrize("status", [[], ["all"], ["seed"], ["candidate", "seed"]])
def test_pages_of_any_size_give_each_belief_once(api, status, order):
    whole = api("get", "/beliefs", status=status, order=order)["items"]
    assert len(whole) == exports.select(status).count() > 2
    assert api.every("/beliefs", status=status, order=order, limit=2) == whole


def test_filters_narrow_the_list_and_beliefs_bring_their_sentences(api):
    assert said(api.every("/beliefs", predicate="cityIn", concept=PERU, min_confidence=0.95)) == ["Lima cityIn Peru"]
    assert said(api.every("/beliefs", status="candidate", max_confidence=0.5)) == ["Monaco city"]
    assert len(api.every("/beliefs", iteration=1)) == Belief.objects.lately().count()
    assert api.every("/beliefs", concept=LIMA)[0]["evidence"][0]["text"] == atlas.SENTENCES[0]
    assert "Did you mean" in api("get", "/beliefs", predicate="cty", expect=400)["error"]["message"]


def test_a_cursor_works_only_in_its_own_list(api):
    cursor = api("get", "/concepts", limit=1)["next"]
    assert "cursor" in api("get", "/beliefs", cursor=cursor, expect=400)["error"]["message"]


def test_one_belief_says_why_or_why_not(api):
    lima = api("get", "/belief", predicate="city", subject_id=LIMA)
    assert (lima["sentence"], lima["why_not"], lima["history"][0]["after"]) == ("Lima is a city", "", "believed")
    peru = api("get", "/belief", predicate="city", subject_id=PERU)
    assert (peru["belief"]["status"], peru["rivals"][0]["subject_id"]) == ("", PERU)
    api("get", "/belief", predicate="cityIn", subject_id=LIMA, expect=404)


def test_concepts_are_found_by_any_name_and_through_merges(api):
    cusco = api("get", "/concept", id=concept_id("Qosqo"))
    assert (cusco["names"], cusco["categories"]) == (["Cusco", "Cuzco", "Qosqo"], ["city"])
    assert api("get", "/concepts/search", q="cuz")["items"] == [cusco]
    assert cusco in api.every("/concepts", limit=3)


def test_the_ontology_and_what_was_learned_of_it(api):
    ontology = api("get", "/ontology")
    assert (ontology["categories"][1]["counts"]["seed"], ontology["relations"][0]["functional"]) == (1, True)
    assert [each["text"] for each in api.every("/rules", predicate="cityIn")] == [atlas.RULE]
    assert [each["text"] for each in api.every("/patterns", limit=1)] == [atlas.PATTERN, "-burg"]
    assert api.every("/accuracy", predicate="city")[0]["errors"] == {"patterns": 0.12, "spelling": None}
    assert [each["number"] for each in api.every("/iterations")] == [api("get", "/status")["iteration"]] == [1]


def test_a_download_is_the_commands(api):
    response = api.get("/api/v1/export?format=csv&status=all")
    assert response.getvalue() == b"".join(exports.export("csv", ["all"]))


def test_the_atom_feed_has_new_facts_as_text(api):
    feed = feedparser.parse(api.get("/api/v1/feed.atom?predicate=city").content, sanitize_html=False)
    assert (feed.bozo, feed.version, feed.entries[0].title) == (False, "atom10", "Lima is a city")
    assert atlas.SENTENCES[0] in feed.entries[0].summary
    assert not any(atlas.MARKUP in entry.summary for entry in feed.entries)


def test_known_concepts_are_marked_in_text(api, tmp_path):
    iterate(
        {
            "Lima city": 0.9,
            "Lima cityIn Peru": 0.9,
            "Georgia/state place": 0.9,
            "Georgia country": 0.9,
            "Oslo city": 0.2,
        }
    )
    (path := tmp_path / "terms.csv").write_text("id,name,synonyms\nD1,ALL,\nB,It,\nC,old city,\nL,Lima Beans,\n")
    loading.load(path)
    text = "🏔 It is all in Lima's old\ncities, not Oslo. Old city! ALL like It, Lima Beans and Georgia, not lima."
    found = api("post", "/annotate", {"text": text})
    marks = [(text[mark["start"] : mark["end"]], len(mark["concepts"])) for mark in found["marks"]]
    assert marks == [
        ("Lima", 1),
        ("old\ncities", 1),
        ("Old city", 1),
        ("ALL", 1),
        ("It", 1),
        ("Lima Beans", 1),
        ("Georgia", 2),
    ]
    assert set(said(found["beliefs"])) == {"Lima city", "Lima cityIn Peru", "Georgia place", "Georgia country"}
    assert said(api("post", "/annotate", {"text": "Peru", "beliefs": 1})["beliefs"]) == ["Lima cityIn Peru"]
