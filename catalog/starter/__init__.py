"""The rows that the catalog holds on first start.

Each table is TABLE.RULESET.csv, or TABLE.csv where the rule sets share it. There, a column named FIELD:RULESET
holds one rule set's value.
"""

import csv
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models

from catalog.models import Discipline, Edge, Row, Skill
from rules import editions

TABLES: dict[str, type[Row]] = {"skills": Skill, "edges": Edge, "disciplines": Discipline}


def _value(field: Any, text: str) -> Any:
    if isinstance(field, ArrayField):
        return text.split()
    if isinstance(field, models.BooleanField):
        return {"yes": True, "no": False}[text]
    return field.to_python(text)


def rows(table: str, ruleset: str) -> Iterator[Row]:
    model, folder = TABLES[table], files(__name__)
    own = folder / f"{table}.{ruleset}.csv"
    text = (own if own.is_file() else folder / f"{table}.csv").read_text(encoding="utf-8")
    for line in csv.DictReader(text.splitlines()):
        cells = {column.removesuffix(f":{ruleset}"): cell for column, cell in line.items() if cell}
        values = {name: _value(model._meta.get_field(name), cell) for name, cell in cells.items() if ":" not in name}
        yield model(ruleset=ruleset, starter=values["name"], **values)


def add_missing() -> None:
    """Rows that were edited, renamed or retired stay as they are."""
    for table, model in TABLES.items():
        present = set(model._default_manager.exclude(starter="").values_list("ruleset", "starter"))
        missing = [
            row for key, _ in editions.choices() for row in rows(table, key) if (key, row.starter) not in present
        ]
        # Where the admin has added a row of the same name, theirs stands.
        model._default_manager.bulk_create(missing, ignore_conflicts=True)
