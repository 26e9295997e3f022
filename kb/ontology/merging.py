"""A new file meets the work done in the site: a three-way merge, whose base is the file as it was last loaded.

Whatever only one side changed stands. Where both changed the same key, the file wins. Every case is reported.
"""

from dataclasses import replace
from typing import NamedTuple

from kb.ontology.definition import Declaration, Definition


class Merge(NamedTuple):
    definition: Definition
    notes: list[str]


def merge(base: Definition, site: Definition, file: Definition) -> Merge:
    notes: list[str] = []
    was, ours, theirs = base.declarations, site.declarations, file.declarations
    based, stored, filed = set(base.seeds), set(site.seeds), set(file.seeds)
    seeded_in_site = {seed.predicate for seed in stored - based}
    merged: dict[str, Declaration] = {}
    for name in theirs | ours:
        if name not in theirs:
            if ours[name] != was.get(name) or name in seeded_in_site:
                merged[name] = ours[name]
                notes.append(f"Kept {name}, which is not in the file but was made or changed in the site.")
        elif name in ours:
            merged[name] = _merge_keys(was.get(name), ours[name], theirs[name], notes)
        elif theirs[name] == was.get(name):
            notes.append(f"Left out {name}, which was removed or renamed in the site.")
        else:
            merged[name] = theirs[name]

    seeds = []
    for seed in dict.fromkeys((*file.seeds, *site.seeds)):
        name = seed.predicate
        if name not in merged:
            continue
        if seed in filed:
            if seed in based and seed not in stored and name in ours:
                notes.append(f"Left out {seed}, which was removed in the site or replaced by a verdict.")
                continue
        elif name in theirs:
            if seed in based:
                continue
            notes.append(f"Kept {seed}, which was added in the site.")
        seeds.append(seed)
    return Merge(Definition.of(merged.values(), seeds), notes)


def _merge_keys(was: Declaration | None, ours: Declaration, theirs: Declaration, notes: list[str]) -> Declaration:
    if ours in (was, theirs):
        return theirs
    if was is None or not type(was) is type(ours) is type(theirs):
        notes.append(f"The file's {theirs.name} replaces the one made in the site.")
        return theirs
    kept = {}
    for key, value in vars(ours).items():
        if value not in (getattr(was, key), getattr(theirs, key)):
            if getattr(theirs, key) == getattr(was, key):
                kept[key] = value
                notes.append(f"Kept “{key}” of {ours.name} as it was set in the site.")
            else:
                notes.append(f"The file's “{key}” of {ours.name} replaces the one set in the site: {value}.")
    return replace(theirs, **kept)
