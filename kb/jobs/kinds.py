"""The kinds of job. A new kind is one function and one line here.

Functions are named and not imported, so that only the child process that runs one pays for its imports.
"""

from typing import NamedTuple

MOST_ATTEMPTS = 3
"""A job that crashes this often will always crash."""


class Kind(NamedTuple):
    work: str
    """A function of the job and of `report(step)`. It must be safe to run twice."""
    give_up: str = ""
    """A function of the locked state, the job and a reason, called once when the job has failed for good."""
    patience: float | None = None
    """Seconds without a report after which it is taken to hang."""
    lane: str = ""
    """The kinds of one lane take turns in a child of their own, which keeps something in memory between jobs."""


KINDS = {
    "crawl": Kind("kb.sources.web.crawling.crawl", "kb.sources.web.crawling.give_up", patience=300),
    "read": Kind("kb.sources.reading.read", "kb.sources.reading.give_up", patience=180),
    "index": Kind("kb.sources.indexing.index", "kb.sources.indexing.give_up", patience=1800),
    "compact": Kind("kb.sources.compaction.compact", patience=1800),
    "embed": Kind("kb.learning.crew.embed", patience=600),
    "score": Kind("kb.learning.iteration.score", lane="learning"),
    "iterate": Kind("kb.learning.iteration.iterate", "kb.learning.runs.fail", lane="learning"),
    "propose": Kind("kb.proposals.proposing.propose", "kb.proposals.rounds.fail", lane="learning"),
}
