"""What the rule sets' fear checks have in common."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules.checks import Target
from rules.dice import Expression
from rules.sheet import Sheet, same_subject

HOLDS = "holds"
REACTIONS = (HOLDS, "shaken", "flees")
WILLPOWER = "willpower"  # the pool that fear is rolled against, and wears down


@dataclass(frozen=True)
class Fear:
    level: int
    creatures: int = 1
    party: int = 1
    phobia: str = ""
    mind_blasting: bool = False


@dataclass(frozen=True)
class Fright:
    """What one grade of a fear check does."""

    losses: Mapping[str, Expression]
    reaction: str


@dataclass(frozen=True)
class FearScale:
    """How a CM says how frightening a thing is."""

    label: str
    span: tuple[int, int]
    usual: int
    mind_blasting: bool


def must_roll(sheet: Sheet, fear: Fear) -> bool:
    # A phobia's subject with no level of its own frightens nobody else.
    return bool(fear.level or not fear.phobia or phobia_level(sheet, fear.phobia))


def with_edges(target: Target, sheet: Sheet) -> Target:
    for edge in sheet.edges:
        target = target.modified(edge.fear_modifier * edge.level, edge.name)
    return target


def outnumbering(creatures: int, party: int) -> int:
    """Step 1 for more creatures than characters, 2 at twice as many, 3 at four times, and so on."""
    if creatures < 0 or party < 1:
        raise ValueError("A fear check needs a party of 1 or more, and 0 or more creatures.")
    return (creatures // party).bit_length() if creatures > party else 0


def phobia_level(sheet: Sheet, subject: str) -> int:
    """The level of the character's phobia of `subject`, or 0."""
    met = (edge.level for edge in sheet.edges if edge.phobia and subject and same_subject(edge.subject, subject))
    return max(met, default=0)
