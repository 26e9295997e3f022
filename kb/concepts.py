"""From the names and ids that people give to the concepts that they mean."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from kb import bulk
from kb.models import Concept, Name, Redirect
from kb.models.concepts import fold
from learners.snapshot import concept_id


def find(id: str) -> Concept | None:
    """The concept with this id, or the one into which it was merged."""
    return by_id([id]).get(id)


def by_id(ids: Iterable[str]) -> dict[str, Concept]:
    found: dict[str, Concept] = {}
    for batch in bulk.batches(set(ids)):
        found |= Concept.objects.in_bulk(batch)
        found |= {each.id: each.concept for each in Redirect.objects.filter(id__in=batch).select_related("concept")}
    return found


def by_name(names: Collection[str], *, any_case: bool = False) -> dict[str, list[str]]:
    """The ids of the concepts that each name can mean. With `any_case`, other spellings count if its own has none."""
    spellings: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for batch in bulk.batches({fold(name) for name in names}):
        for folded, text, id in Name.objects.filter(folded__in=batch).values_list("folded", "text", "concept"):
            spellings[folded].append((text, id))

    def meanings(name: str) -> list[str]:
        alike = spellings[fold(name)]
        exact = {id for text, id in alike if text == name}
        return sorted(exact or ({id for _, id in alike} if any_case else ()))

    return {name: meanings(name) for name in names}


def found(names: Collection[str]) -> dict[str, str]:
    """The id of each name's one concept, or else of a concept founded for it. An iteration may later choose another."""
    known = by_name(names)
    ids = {name: meanings[0] if len(meanings) == 1 else concept_id(name) for name, meanings in known.items()}
    new = [(id, name) for name, id in ids.items() if id not in known[name]]
    bulk.insert(Concept, "id name sense mentions digest", [(id, name, "", 0, 0) for id, name in new])
    bulk.insert(Name, "concept_id text folded", [(id, name, fold(name)) for id, name in new if not known[name]])
    return ids
