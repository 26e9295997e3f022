import pytest

from kb.models import Predicate, Question
from kb.models.training import Topic
from kb.training import answers, audits, questions
from learners.outcome import Finding
from learners.snapshot import Claim
from tests.cast import person
from tests.knowledge import claim


def test_only_verdicts_on_the_random_sample_count():
    trainer, wrong = person("trainer"), {claim("Mordor city"), claim("Gondor city")}
    answers.answer(Topic.of(claim("Rohan city")), False, trainer, channel="queue")
    while question := questions.next_for(trainer, Question.Lane.AUDIT, "city"):
        answers.answer(question.topic, question.topic.claim not in wrong, trainer, channel=question.lane)
    [audit] = audits.results([Predicate.objects.get(name="city")])
    assert (audit.tally, audit.estimate) == ((3, 5), 0.8)


def test_the_sample_does_not_favour_sure_or_doubtful_beliefs():
    findings = [Finding(Claim("city", str(n)), n / 1000, True, {}) for n in range(1000)]
    drawn = [int(asked.topic.first) for iteration in range(20) for asked in audits.sample(findings, iteration)]
    assert sum(drawn) / len(drawn) == pytest.approx(500, abs=20)


@pytest.mark.parametrize(
    ("tally", "interval"), [((90, 100), (0.8256, 0.9448)), ((10, 10), (0.7225, 1)), ((0, 10), (0, 0.2775))]
)
def test_intervals_are_wilsons(tally, interval):
    assert audits.Tally(*tally).interval == pytest.approx(interval, abs=1e-4)
