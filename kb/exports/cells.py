"""Cells that a spreadsheet would run as formulas get an apostrophe in front, which reading takes off again."""

import re

FORMULA = re.compile(r"'*[=+\-@\t\r]")


def escape(cell: str) -> str:
    return f"'{cell}" if FORMULA.match(cell) else cell


def unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
