"""Grades, odds and opposed checks."""

from collections import Counter
from enum import StrEnum
from fractions import Fraction

from rules.dice import checked_face

SIDES = 100


class Grade(StrEnum):
    FAILURE = "failure"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    COLOSSAL = "colossal"


ORDER = tuple(Grade)


def grade(target: int, roll: int, *, bands: str = "chart", sure: bool = False) -> Grade:
    """`bands` is one of the three readings of the text: "chart", "book" or "ten". A 100 fails unless `sure`."""
    checked_face(roll, SIDES)
    tens, half = target // 10, target // 2
    match bands:
        case "chart":
            colossal, low, high = roll <= tens, roll > target - tens or roll == target, roll <= half
        case "book":
            colossal, low, high = roll < tens, roll >= target - tens, roll < half
        case "ten":
            colossal, low, high = roll <= tens, roll >= target - 10, roll <= half
        case _:
            raise ValueError(f"bands is 'chart', 'book' or 'ten', not {bands!r}.")
    if (roll == SIDES and not sure) or roll > target:
        return Grade.FAILURE
    return Grade.COLOSSAL if colossal else Grade.LOW if low else Grade.HIGH if high else Grade.MEDIUM


def odds(target: int, *, bands: str = "chart") -> dict[Grade, Fraction]:
    """The exact chance of every grade, worst first."""
    faces = Counter(grade(target, roll, bands=bands) for roll in range(1, SIDES + 1))
    return {each: Fraction(faces[each], SIDES) for each in Grade}


def opposed(actor: Grade, opponent: Grade) -> Grade:
    """The actor's grade, less the opponent's."""
    return ORDER[max(0, ORDER.index(actor) - ORDER.index(opponent))]
