"""Scores of skills and disciplines."""

from collections.abc import Sequence

BONUSES = {"student": 15, "teacher": 30, "master": 50}
LEVELS = tuple(BONUSES)
MASTER = LEVELS.index("master")


def base(abilities: Sequence[int]) -> int:
    if not abilities:
        raise ValueError("A skill needs at least one ability.")
    return sum(abilities) // len(abilities)


def bonus(base_score: int, level: str) -> int:
    if level not in BONUSES:
        raise ValueError(f"A level is one of {', '.join(LEVELS)}, not {level!r}.")
    return min(BONUSES[level], base_score)  # a score is never more than twice its base


def skill_score(abilities: Sequence[int], level: str) -> int:
    return base(abilities) + bonus(base(abilities), level)
