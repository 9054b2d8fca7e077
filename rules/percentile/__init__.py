"""Mayfair's percentile second edition. The names here are public: see docs/api.md."""

from rules.percentile.checks import Grade, grade, odds
from rules.percentile.fear import fear_target
from rules.percentile.skills import skill_score
from rules.strikes import damage

__all__ = ["Grade", "damage", "fear_target", "grade", "odds", "skill_score"]
