"""The rows that one campaign plays with."""

from functools import cached_property
from typing import TypeVar

from django.db.models import Q, QuerySet

from campaigns.models import Campaign
from catalog.models import Discipline, Edge, Learnable, Row, Skill

R = TypeVar("R", bound=Row)


def rows_for(campaign: Campaign, model: type[R]) -> QuerySet[R]:
    """Retired rows too, since characters may still have them."""
    return model._default_manager.filter(Q(campaign=None) | Q(campaign=campaign), ruleset=campaign.ruleset)


class Catalog:
    """Reads each table at most once. Rows are by id, as text."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign

    def _read(self, model: type[R]) -> dict[str, R]:
        rows = sorted(rows_for(self.campaign, model), key=lambda row: row.name.casefold())
        return {str(row.pk): row for row in rows}

    @cached_property
    def skills(self) -> dict[str, Skill]:
        return self._read(Skill)

    @cached_property
    def edges(self) -> dict[str, Edge]:
        return self._read(Edge)

    @cached_property
    def disciplines(self) -> dict[str, Discipline]:
        return self._read(Discipline)

    def table(self, kind: str) -> dict[str, Learnable]:
        table: dict[str, Learnable] = getattr(self, f"{kind}s")
        return table
