"""Anyone's classifiers: tables of votes in, error rates out. Each file is a task, and each column a voter."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np

from learners.errors import InputError
from learners.integration.accuracy.methods import Method, estimate
from learners.integration.accuracy.votes import Constraints, Estimate, Signs, Votes
from learners.tabular import Sheet, heading_key, read_table

SIGNS = {
    **dict.fromkeys(["1", "+1", "yes", "y", "true", "t"], 1),
    **dict.fromkeys(["0", "no", "n", "false", "f"], -1),
    **dict.fromkeys(["", "na", "n/a", "#n/a", "nan", "null", "none", "\\n", "-", "–", "—", "?"], 0),
}
"""Not -1: some tools mean no by it, and others silence."""
ITEM_HEADINGS = {"item", "itemid", "id", "name", "claim", "row", "index"}
MOST_VOTERS = 200
"""The estimators compare every pair of voters."""


@dataclass(frozen=True)
class Report:
    """On one file, under the name that the user gave it."""

    file: str
    lines: Sequence[int]
    votes: Votes
    estimate: Estimate

    def errors(self) -> dict[str, float | None]:
        return {voter: self.estimate.error(voter) for voter in self.votes.readers}


def estimate_files(
    files: Sequence[str],
    method: Method = Method.DEFAULT,
    *,
    labels: str | None = None,
    chosen: bool = False,
    families: Sequence[str] = (),
    exclusive: Sequence[str] = (),
    subsets: Sequence[str] = (),
) -> list[Report]:
    """`labels` names a column. Each family lists voters, and each constraint lists files, separated by commas."""
    files = list(dict.fromkeys(files))
    constraints = _constraints(files, exclusive, subsets)
    if chosen and method != Method.DEFAULT:
        raise InputError("Only the default method allows for rows that the voters chose.")
    if labels and method in (Method.INDEPENDENT, Method.DEPENDENT):
        raise InputError(f"The {method} method works from agreement alone, and takes no labels.")
    lines, tasks = [], []
    for file in files:
        sheet = read_table(Path(file), name=file)
        lines.append(sheet.lines)
        tasks.append(votes_in(sheet, labels=labels, chosen=chosen))
    voters = list(dict.fromkeys(voter for votes in tasks for voter in votes.readers))
    kin = [[voters[_place(name, voters, "voter")] for name in family.split(",")] for family in families]
    return list(map(Report, files, lines, tasks, estimate(tasks, method, families=kin, constraints=constraints)))


def votes_in(sheet: Sheet, *, labels: str | None = None, chosen: bool = False) -> Votes:
    headings = list(sheet.columns)
    if all(_sign(heading) is not None for heading in headings) and any(map(str.isdigit, headings)):
        raise InputError(f"{sheet.name} has no header. Add a first row that names each voter.")
    if not len(sheet):
        raise InputError(f"{sheet.name} has no rows of votes below its header.")
    known = items = None
    if labels:
        known = _signs(sheet, headings.pop(_place(labels, headings, f"column of {sheet.name}")))
    for heading in [heading for heading in headings if _names_rows(sheet, heading)]:
        items = np.array(sheet.columns[heading])
        headings.remove(heading)
    if not 0 < len(headings) <= MOST_VOTERS:
        raise InputError(f"{sheet.name} has {len(headings)} columns of votes. It needs from 1 to {MOST_VOTERS}.")
    return Votes(tuple(headings), np.column_stack([_signs(sheet, h) for h in headings]), known, chosen, items)


def write_probabilities(reports: Sequence[Report], path: Path) -> None:
    """A CSV with a row for each row of votes. A file with no error rates gets no probabilities either."""
    if path.exists() and any(path.samefile(report.file) for report in reports):
        raise InputError(f"{path} holds votes. Write the probabilities to another file.")
    if any(report.estimate.probabilities is None for report in reports):
        raise InputError("This method gives error rates alone. The default, bayesian and logical give probabilities.")
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["file", "line", "probability"])
        for report in reports:
            for line, probability in zip(report.lines, np.asarray(report.estimate.probabilities), strict=True):
                writer.writerow([report.file, line, f"{probability:.4f}" if report.estimate.rates else ""])


def _sign(cell: str) -> int | None:
    return SIGNS.get(re.sub(r"(?<=\d)([.,]0*)?(e\+?0+)?$", "", cell.casefold()))


def _signs(sheet: Sheet, heading: str) -> Signs:
    cells = sheet.columns[heading]
    signs = {}
    for cell in dict.fromkeys(cells):
        signs[cell] = _sign(cell)
        if signs[cell] is None:
            raise InputError(
                f'{sheet.name}, line {sheet.lines[cells.index(cell)]}: "{cell[:40]}" under "{heading}" is not a vote. '
                "Write 1 for yes and 0 for no, or leave the cell empty. "
                "Besides the voters, there may be only a column called item, which names the rows."
            )
    return np.fromiter(map(signs.__getitem__, cells), np.int8, len(cells))


def _names_rows(sheet: Sheet, heading: str) -> bool:
    """By its heading, or by coming first with a different name in each row. Fractions are scores, not names."""
    if heading_key(heading) not in ITEM_HEADINGS and heading != next(iter(sheet.columns)):
        return False
    cells = set(sheet.columns[heading])
    if all(_sign(cell) is not None for cell in cells):
        return False
    unique = len(cells) == len(sheet) and not any(re.fullmatch(r"-?\d*[.,]\d+", cell) for cell in cells)
    return unique or heading_key(heading) in ITEM_HEADINGS


def _constraints(files: Sequence[str], exclusive: Sequence[str], subsets: Sequence[str]) -> Constraints:
    """A file goes by its path, or by its name without the folder and the endings."""
    stems = [Path(Path(file).name.removesuffix(".gz")).stem for file in files]

    def places(listed: str) -> list[int]:
        found = [files.index(name) if name in files else _place(name, stems, "file") for name in listed.split(",")]
        if len(set(found)) < max(len(found), 2):
            raise InputError(f'"{listed}" should name different files, two or more, with commas between them.')
        return found

    if bad := [listed for listed in subsets if listed.count(",") != 1]:
        raise InputError(f'"{bad[0]}" should name a part and then its whole, as in bird,animal.')
    return Constraints(
        tuple(pair for listed in exclusive for pair in combinations(places(listed), 2)),
        tuple((part, whole) for part, whole in map(places, subsets)),
    )


def _place(name: str, names: Sequence[str], kind: str) -> int:
    found = [at for at, other in enumerate(names) if heading_key(other) == heading_key(name)]
    if len(found) != 1:
        problem = "more than one" if found else "no"
        raise InputError(f'"{name.strip()}" names {problem} {kind}. The choices are: {", ".join(names)}.')
    return found[0]
