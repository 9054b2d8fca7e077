"""Finding a grid's headings, and reading each row under them."""

import re
from functools import partial

from openpyxl.utils import get_column_letter

from campaigns.importing import Preview
from campaigns.refusal import Refused
from catalog.spreadsheets import columns, grids

Line = tuple[str, dict[str, str]]  # where it comes from, and its cells by field


def read(kind: str, data: bytes, preview: Preview) -> list[Line]:
    score = partial(columns.score, kind)
    grid = grids.read(data, score, kind)
    preview.attention += grid.notes
    scores = [score(cells) for _, cells in grid.rows[: grids.HEAD]]
    if not any(scores):
        wanted = ", ".join(list(columns.HEADINGS[kind])[:4])
        raise Refused(f"No row of headings with a name column was found. Start the table with one, such as: {wanted}.")
    start = scores.index(max(scores))
    top, headings = grid.rows[start]
    if len(grid.rows) - start - 1 > grids.MOST_ROWS:
        raise Refused(grids.TOO_LONG)
    preview.unread += [f"Row {n} is above the headings: {_quoted(cells)}" for n, cells in grid.rows[:start]]
    fields, lines = _fields(kind, top, headings, preview), []
    for number, cells in grid.rows[start + 1 :]:
        if [cell.lower() for cell in cells if cell] == [cell.lower() for cell in headings if cell]:
            continue  # the headings again, as on each printed page
        if re.fullmatch(r"[-`=:_ ]{3,}", "".join(cells)) or (cells[0].startswith("# ") and not any(cells[1:])):
            preview.unread.append(f"Row {number} is a comment or a rule: {_quoted(cells)}")
        elif stray := [n for n, cell in enumerate(cells) if cell and n and not any(headings[n:])]:
            preview.problems.append(
                f"Row {number}: “{cells[stray[0]][:60]}” is past the last heading. "
                "Put quotation marks round a cell that holds the separator, or give the column a heading."
            )
        else:
            line = {field: " ".join(cells[n] for n in at if n < len(cells)).strip() for field, at in fields.items()}
            lines.append((f"Row {number}", line))
    filled = {n for _, cells in grid.rows[start + 1 :] for n, cell in enumerate(cells) if cell}
    preview.unread += [
        f"Column {get_column_letter(n + 1)}{f', “{heading[:60]}”,' if heading else ' has no heading, and'} is left out."
        for n, heading in enumerate(headings)
        if n in filled and any(headings[n:]) and not any(n in at for at in fields.values())
    ]
    return lines


def _quoted(cells: list[str]) -> str:
    return f"“{' '.join(filter(None, cells))[:80]}”"


def _fields(kind: str, top: int, headings: list[str], preview: Preview) -> dict[str, list[int]]:
    """Each field's columns. Only statistics may be spread over several."""
    ranked: dict[str, list[tuple[int, int]]] = {}
    for n, heading in enumerate(headings):
        if found := columns.field_of(kind, heading):
            ranked.setdefault(found[0], []).append((found[1], n))
    fields = {}
    for field, places in ranked.items():
        fields[field] = [n for rank, n in places if field == "stats" or rank == min(places)[0]]
        if field != "stats" and len(fields[field]) > 1:
            preview.problems.append(f"Row {top}: two columns are headed “{headings[fields[field][0]]}”. Remove one.")
    return fields
