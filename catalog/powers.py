"""Finding the Evil Way disciplines that a pasted stat block lists."""

import re
from collections.abc import Iterable

from catalog.models import EvilWay

LEVELS = ("student", "teacher", "master")
# Only under a heading, since a name such as Chill turns up in any prose. A list ends at a gap or the next label.
_LIST = re.compile(r"\b(?:disciplines?|evil way) *: *\n?(.*?)(?=\n\s*\n|\n[^\n,;:]{1,30}:|\Z)", re.I | re.S)
_ITEM = re.compile(
    r"[-•* ]*(?P<name>[^(\[0-9]+?)[ -]*(?:[(\[]?(?:at )?\b(?P<level>student|teacher|master|[stm])\b[)\]]?)?[^a-z]*",
    re.I,
)


def listed_in(text: str, rows: Iterable[EvilWay]) -> dict[str, list[EvilWay]]:
    """By the creature's field for each level. One with no level is a Student's."""
    known = {row.name.casefold(): row for row in rows if not row.retired}
    levels = {}
    for found in _LIST.findall(text):
        for item in re.split(r"[,;.\n]|\band\b", found):
            item = " ".join(item.split())
            if len(item) <= 100 and (parts := _ITEM.fullmatch(item)) and (row := known.get(parts["name"].casefold())):
                levels[row] = (parts["level"] or "s")[0].lower()
    return {f"at_{level}": [row for row, at in levels.items() if at == level[0]] for level in LEVELS}
