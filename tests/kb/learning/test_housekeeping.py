import pytest

from kb import verdicts
from kb.learning import housekeeping
from kb.models import Change, Concept, Event, Iteration
from tests.knowledge import iterate, learned, load, no


@pytest.mark.django_db
def test_history_stops_growing_however_long_the_beliefs_turn_over_but_verdicts_stay(monkeypatch):
    monkeypatch.setattr(housekeeping, "DETAILED_ITERATIONS", 2)
    monkeypatch.setattr(housekeeping, "REMEMBERED_ITERATIONS", 4)
    load()
    iterate({"Atlantis city": 0.9})
    verdicts.record([no("Atlantis city")])
    sizes = {}
    for number in range(2, 17):
        iterate({f"Town{number} city": 0.9, f"Village{number} city": 0.3})
        sizes[number] = [model.objects.count() for model in (Change, Concept, Event, Iteration)]
    assert sizes[16] == sizes[10]
    assert learned() == {"Atlantis city": "rejected", "Town16 city": "believed", "Village16 city": "candidate"}
    assert all(event.subject.name for event in Event.objects.all())
