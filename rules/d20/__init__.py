"""The fan-made d20 rule set. The names here are public: see docs/api.md."""

from rules.d20.checks import Grade, contest, grade, odds
from rules.d20.fear import fear_target
from rules.d20.skills import skill_number

__all__ = ["Grade", "contest", "fear_target", "grade", "odds", "skill_number"]
