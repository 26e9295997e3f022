from datetime import timedelta

from django.db.models import F

from kb.models import Question, Turn
from kb.models.training import Kind, Topic
from kb.training import answers, history, questions
from tests import atlas
from tests.cast import person
from tests.knowledge import claim

QUEUE = Question.Lane.QUEUE


def work_through(name, true=True):
    asked = []
    while question := questions.next_for(person(name), QUEUE):
        asked.append(question.topic)
        try:
            answers.answer(question.topic, true, person(name), channel=QUEUE)
        except answers.ConflictError:
            questions.skip(person(name), question.topic)
    return asked


def test_the_queue_has_every_kind_of_question_and_asks_each_once():
    asked = work_through("trainer")
    assert {topic.kind for topic in asked} == {Kind.CLAIM, Kind.SEED, Kind.PATTERN, Kind.RULE, Kind.MERGE}
    assert len(asked) == len(set(asked))
    atlas.learn()
    assert work_through("trainer") == []


def test_doubtful_beliefs_come_before_sure_ones_and_blocked_candidates_not_at_all():
    order = [question.topic for question in Question.objects.filter(lane=QUEUE).order_by("-worth")]
    assert order.index(Topic.of(claim("Mordor city"))) < order.index(Topic.of(claim("Lima city")))
    assert Topic.of(claim("Quito city")) in order
    assert Topic.of(claim("Monaco city")) not in order


def test_trainers_who_work_together_get_different_questions():
    first = questions.next_for(person("trainer"), QUEUE)
    assert questions.next_for(person("colleague"), QUEUE) != first
    assert questions.next_for(person("trainer"), QUEUE) == first


def test_a_question_that_was_left_goes_to_someone_else():
    first = questions.next_for(person("trainer"), QUEUE)
    Turn.objects.update(at=F("at") - questions.TURN - timedelta(seconds=1))
    assert questions.next_for(person("colleague"), QUEUE) == first


def test_a_skip_outlasts_an_iteration_and_binds_only_its_trainer():
    skipped = questions.next_for(person("trainer"), QUEUE).topic
    questions.skip(person("trainer"), skipped)
    atlas.learn()
    assert questions.next_for(person("trainer"), QUEUE).topic != skipped
    assert questions.next_for(person("colleague"), QUEUE).topic == skipped


def test_an_undone_answer_is_asked_again():
    trainer = person("trainer")
    topic = questions.next_for(trainer, QUEUE, "city").topic
    change = answers.answer(topic, False, trainer, channel=QUEUE).change
    assert questions.next_for(trainer, QUEUE, "city").topic != topic
    assert history.undo(change, trainer) == [topic]
    assert questions.next_for(trainer, QUEUE, "city").topic == topic
