"""The d20 text has no combat chapter, so the second edition's applies at five points to one."""

from collections.abc import Mapping

from rules import strikes
from rules.checks import Grade, Target
from rules.combat import Combat
from rules.creatures import EWS, Figure
from rules.dice import Dice
from rules.sheet import Sheet

RENAMED = {"STA": "CON", "PER": "CHA", "PCN": "PER", "LCK": "LUCK"}


def nearest(number: int, divisor: int) -> int:
    return (2 * number + divisor) // (2 * divisor)  # halves go up, which round() does not do


class D20Combat(Combat):
    scale = 5
    stamina_stat = "CON"
    creature_stats = ("AGL", "CON", "DEX", "STR", "CHA", "INT", "PER", "WPR", EWS)
    has_wounds = False

    def damage(self, strike_rank: int, grade: Grade, dice: Dice) -> dict[str, int]:
        lost = -(-strikes.dice_of(self.rank(strike_rank, grade), self.table).roll(dice) // self.scale)
        return {"stamina": max(lost, self._least(strike_rank, grade))}

    def damage_dice(self, strike_rank: int, grade: Grade) -> str:
        least = self._least(strike_rank, grade)
        dice = strikes.dice_of(self.rank(strike_rank, grade), self.table)
        return f"{dice} / {self.scale}, rounded up" + f", at least {least}" * bool(least)

    def _least(self, strike_rank: int, grade: Grade) -> int:
        return self.house.number(f"least_{grade.key}") if strike_rank >= 2 else 0

    def against_poison(self, sheet: Sheet) -> Target:
        return Target.of(sheet.stats["CON"], "CON")

    def conditions(self, stamina: int | None, wounds: int, boxes: int | None) -> tuple[str, ...]:
        return ("down",) * (stamina == 0)

    def own_stat(self, ability: str) -> str:
        return RENAMED.get(ability, ability)

    def adopt(self, form: Mapping[str, str]) -> dict[str, str]:
        fixed = {
            key: Figure.parse(text).fixed for key, text in form.items() if text and (key.isupper() or key == "attack")
        }
        figures = {self.own_stat(key): nearest(value, self.scale) for key, value in fixed.items()}
        if mind := [fixed[key] for key in ("PCN", "WPR") if key in fixed]:
            figures["INT"] = nearest(sum(mind), self.scale * len(mind))
        if form.get("fear"):
            figures["fear"] = max(0, nearest(-int(form["fear"]), self.scale))
        kept = {key: text for key, text in form.items() if not key.isupper() and key != "boxes"}
        return kept | {key: str(value) for key, value in figures.items()}
