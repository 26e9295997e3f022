"""The ontology, and what the readers have learned about its predicates."""

from dataclasses import asdict

from ninja import Field, File, Query, Router, Schema, UploadedFile
from ninja.errors import HttpError

from kb.models import Feature, Predicate, Progress, Rule, Status
from kb.ontology import files, updates
from nellweb.api.guard import TRAINER, VIEWER, Request, user_of
from nellweb.api.parameters import Number, Page, Paging, Text, page, predicate_named

router = Router(tags=["ontology"], auth=VIEWER)


class PredicateOut(Schema):
    name: str
    parents: list[str]
    template: str = Field(description="How to say a claim, with `{subject}` and `{object}`.")
    counts: dict[str, int] = Field(description="How many claims have each status.")


class CategoryOut(PredicateOut):
    overlaps: list[str]
    names: list[str]


class RelationOut(PredicateOut):
    domain: str
    range: str
    functional: bool
    inverse_functional: bool
    symmetric: bool
    antisymmetric: bool
    irreflexive: bool
    inverse: str
    excludes: list[str]


class OntologyOut(Schema):
    categories: list[CategoryOut]
    relations: list[RelationOut]


class Loaded(Schema):
    added: list[str]
    changed: list[str]
    removed: list[str]
    seeds_added: int
    seeds_removed: int
    notes: list[str]


class OfPredicate(Paging):
    predicate: Text = ""

    def conditions(self) -> dict[str, object]:
        return {"predicate": predicate_named(self.predicate)} if self.predicate else {"predicate__removed": False}


class OfReader(OfPredicate):
    reader: Text = ""


class OfIteration(OfPredicate):
    iteration: Number | None = Field(None, description="By default, the latest.")


class RuleOut(Schema):
    predicate: str = Field(alias="predicate.name")
    text: str
    confidence: float
    support: int


class PatternOut(Schema):
    predicate: str = Field(alias="predicate.name")
    reader: str
    text: str
    weight: float
    precision: float | None
    support: int


class AccuracyOut(Schema):
    predicate: str = Field(alias="predicate.name")
    iteration: int = Field(alias="iteration_id")
    stage: str
    believed: int
    precision: float | None = Field(description="Estimated, over the predicate's beliefs.")
    errors: dict[str, float | None] = Field(description="Each reader's estimated error rate, where there is one.")


@router.get("/ontology", response=OntologyOut)
def get_ontology(request: Request) -> object:
    """Seeds are beliefs: list them with `status=seed`."""
    found: dict[str, list[object]] = {"categories": [], "relations": []}
    for each in Predicate.objects.live():
        counts = {status: getattr(each, f"{status}_count") for status in Status.values}
        described = asdict(each.declaration) | {"template": each.template, "counts": counts}
        found["relations" if each.is_relation else "categories"].append(described)
    return found


@router.post("/ontology", response=Loaded, auth=TRAINER)
def load_ontology(request: Request, file: File[UploadedFile], replace: bool = False) -> object:
    """Load YAML, RDFS or OWL, as `nell ontology load` does. A file with a mistake changes nothing.

    `replace` withdraws the verdicts that contradict the file, whoever gave them, so it is for admins.
    """
    if replace and not request.auth.role.administers:
        raise HttpError(403, "Only an admin can replace what others have said. Leave out `replace`.")
    return updates.load(file.read(files.LARGEST_FILE + 1), file.name or "the file", user_of(request), replace=replace)


@router.get("/rules", response=Page[RuleOut])
def list_rules(request: Request, asked: Query[OfPredicate]) -> object:
    """The latest iteration's, by predicate, the surest first."""
    rules = Rule.objects.current().filter(**asked.conditions()).select_related("predicate")
    return page(rules, ["predicate_id", "-confidence", "id"], asked)


@router.get("/patterns", response=Page[PatternOut])
def list_patterns(request: Request, asked: Query[OfReader]) -> object:
    """Each reader's patterns or features, by predicate, the weightiest first."""
    features = Feature.objects.current().filter(**asked.conditions()).select_related("predicate")
    features = features.filter(reader=asked.reader) if asked.reader else features
    return page(features, ["predicate_id", "reader", "-weight", "id"], asked)


@router.get("/accuracy", response=Page[AccuracyOut])
def list_accuracy(request: Request, asked: Query[OfIteration]) -> object:
    """How often each reader errs on each predicate, as estimated from their agreement."""
    rows = Progress.objects.current() if asked.iteration is None else Progress.objects.filter(iteration=asked.iteration)
    return page(rows.filter(**asked.conditions()).select_related("predicate"), ["id"], asked)
