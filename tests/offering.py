"""Proposals without learners: written by hand, and stored for real."""

from kb.jobs import leases
from kb.learning import snapshots
from kb.models import Job
from kb.proposals import offers
from kb.proposals.proposing import store
from learners.discovery.proposal import Constraint, Property, Proposal
from learners.ontology import Category, Relation


def category(name, *seeds, **keys):
    return Proposal(0.8, "Many are.", tuple((seed,) for seed in seeds), words=(name,), category=Category(name, **keys))


def relation(name, domain, range, *seeds, **keys):
    declared = Relation(name, domain, range, f"{{subject}} is the {name} of {{object}}", **keys)
    return Proposal(0.7, "Many do.", seeds, words=(name,), relation=declared)


def constraint(key, predicate, other=""):
    return Proposal(0.6, "They obey it.", (), constraint=Constraint(Property(key), predicate, other))


def offer(*found):
    job = leases.claim(Job.objects.create(kind="propose").pk)
    store(job, snapshots.take(), list(found))
    leases.finish(job)


def waiting():
    return [each.name for each in offers.waiting()]
