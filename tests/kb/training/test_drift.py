from kb import verdicts
from kb.browsing.explanations import belief_of
from kb.training import drift
from tests.knowledge import claim, yes


def rings(words):
    return [[belief.subject.name for belief in ring] for ring in drift.trace(belief_of(claim(words))).rings]


def test_a_trace_goes_from_a_belief_to_what_leaned_on_it_and_onwards():
    assert rings("Mordor city") == [["Gondor"], ["Rohan"]]
    assert rings("Lima cityIn Peru") == [["Rohan", "Cusco"]]
    assert rings("Lima city") == []


def test_it_stops_at_a_belief_that_someone_has_judged():
    verdicts.record([yes("Gondor city")])
    assert rings("Mordor city") == []


def test_it_says_when_it_was_cut_short(monkeypatch):
    monkeypatch.setattr(drift, "MOST", 1)
    trace = drift.trace(belief_of(claim("Lima cityIn Peru")))
    assert (len(trace.rings[0]), trace.cut_short) == (1, True)
