"""A character as the rules see one, and what a rule set says a sheet holds."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules.checks import Target


@dataclass(frozen=True)
class Stat:
    key: str
    name: str


@dataclass(frozen=True)
class Pool:
    key: str
    label: str
    one: str  # "1 Insight Point"
    many: str  # "2 Insight Points"
    start: int = 0
    limit: str = ""  # the statistic that is its maximum, and its starting value
    rollable: bool = False

    def amount(self, points: int) -> str:
        return f"{points} {self.one if points == 1 else self.many}"


@dataclass(frozen=True)
class Edge:
    """An edge or drawback that a character has."""

    name: str
    level: int = 1
    subject: str = ""
    fear_modifier: int = 0  # for each level
    phobia: bool = False


@dataclass(frozen=True)
class Sheet:
    stats: Mapping[str, int]
    pools: Mapping[str, int]
    edges: tuple[Edge, ...] = ()


@dataclass(frozen=True)
class Rating:
    """How good a character is at a skill."""

    target: Target
    rank: str


def same_subject(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()
