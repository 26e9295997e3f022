import pytest

from kb import overview
from kb.demo import corpus
from kb.models import Iteration
from learners.errors import InputError
from tests.knowledge import iterate, load


@pytest.fixture(autouse=True)
def knowledge(db):
    load()


def test_what_the_seeds_imply_does_not_count_as_learned():
    iterate({"Paris place": 1.0, "Lima city": 0.4})
    assert overview.learned_nothing()
    assert "candidates" in overview.why_empty()
    iterate({"Paris place": 1.0, "Lima city": 0.9})
    assert not overview.learned_nothing()


def test_an_empty_result_is_put_down_to_seeds_that_the_corpus_lacks():
    iterate({})
    Iteration.objects.update(unmentioned={"city": ["Paris"], "country": ["France"]})
    assert "never mentions 2 of the 3 seeds" in overview.why_empty()


def test_a_predicate_with_seeds_and_nothing_more_is_named():
    iterate({"Lima city": 0.9, "Peru country": 0.4})
    assert sorted(overview.barren_predicates()) == ["cityIn", "country"]


def test_the_demo_leaves_other_work_alone():
    with pytest.raises(InputError, match="folder of its own"):
        corpus.set_up(print)
    assert overview.overview().beliefs["seed"] == 3
