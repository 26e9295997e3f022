"""The tables, a file to a subject. Read them freely; change them through the functions of `kb`."""

from kb.models.beliefs import HELD, Belief, Event, Reasons, Reliance, Status
from kb.models.concepts import Concept, Name, Redirect
from kb.models.crawls import Host, Page
from kb.models.imports import Import, Score, Term
from kb.models.iterations import Feature, Iteration, Progress, Rule, Run
from kb.models.jobs import Job
from kb.models.labels import Label
from kb.models.predicates import Predicate
from kb.models.preferences import Preferences
from kb.models.proposals import Proposal
from kb.models.sources import Document, Exclusion, File, Occurrence, Shard, Source
from kb.models.state import Change, State
from kb.models.tokens import Token
from kb.models.training import Decision, Dispute, Question, Turn

__all__ = [
    "HELD",
    "Belief",
    "Change",
    "Concept",
    "Decision",
    "Dispute",
    "Document",
    "Event",
    "Exclusion",
    "Feature",
    "File",
    "Host",
    "Import",
    "Iteration",
    "Job",
    "Label",
    "Name",
    "Occurrence",
    "Page",
    "Predicate",
    "Preferences",
    "Progress",
    "Proposal",
    "Question",
    "Reasons",
    "Redirect",
    "Reliance",
    "Rule",
    "Run",
    "Score",
    "Shard",
    "Source",
    "State",
    "Status",
    "Term",
    "Token",
    "Turn",
]
