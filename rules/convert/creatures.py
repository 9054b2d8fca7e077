"""A stat block of either older edition, as a creature of a rule set that Chill plays."""

import re
from dataclasses import dataclass
from typing import Any

from rules.convert import blocks
from rules.creatures import Figure
from rules.ruleset import Ruleset

FIRST, SECOND = "1e", "2e"
ABILITIES = ("AGL", "DEX", "PCN", "PER", "STA", "STR", "WPR", "EWS")
MOST_ATTACKS = 20
MOST_FEAR = 10  # in the first edition


def ability(average: int) -> str:
    if average > 15:
        return f"({average - 15}+2D10)/{average}"
    return "(5+1D10)/15" if average == 15 else f"({2 if average > 10 else 1}D10)/{average}"


def attack(percentage: int) -> str:
    nearest = (percentage + 2) // 5 * 5
    return f"({nearest - 15}+1D10)/{nearest}" if nearest >= 15 else f"(1D10)/{nearest}"


def fear(old: int) -> int:
    return old * -5


@dataclass(frozen=True)
class Converted:
    name: str | None
    edition: str  # that of the stat block
    forms: list[dict[str, str]]  # as in rules.creatures
    notes: tuple[str, ...]

    def as_json(self, rules: Ruleset) -> dict[str, Any]:
        form = self.forms[0]

        def figure(key: str) -> int | str | None:
            return int(form[key]) if re.fullmatch(r"-?[0-9]+", form.get(key, "")) else form.get(key)

        return {
            "name": self.name,
            "abilities": {key: figure(key) for key in rules.combat.creature_stats},
            **{key: figure(key) for key in ("attacks", "attack", "fear", "strike_rank")},
            "wound_boxes": figure("boxes"),
            "forms": [each["name"] for each in self.forms],
            "notes": list(self.notes),
        }


def convert(text: str, rules: Ruleset, edition: str = "") -> Converted:
    """Without `edition`, the figures tell which it is. Raises ValueError where there are no figures."""
    block = blocks.read(text)
    written, notes = dict(block.figures), list(block.notes)
    form: dict[str, str] = {}
    classes = written.pop("class", "")
    edition = edition or _edition(written)
    if block.dashed_fear and "fear" in written and (edition == SECOND or _numbers(written["fear"])[-1] > MOST_FEAR):
        written["fear"] = f"-{written['fear']}"
    if any(map(_is_rated, written.values())):
        bare = (key for key in ABILITIES if written.get(key, "").isdigit() and int(written[key]) <= 10)
        notes += [f"{key} {written[key]} has no average in brackets, so it is taken as the average." for key in bare]
    for key, value in written.items():
        try:
            form |= _figures(key, value, old=edition == FIRST)
        except ValueError:
            notes.append(f"{blocks.UNREAD}{key} {value}")
    if edition == FIRST and "-" in written.get("fear", ""):
        notes.append(f"Fear {written['fear']} is below 0, so it is taken as a second edition modifier already.")
    if "strike_rank" not in form:
        notes.append("The Strike Rank is the Chill Master’s call. One that uses a weapon has the weapon’s.")
    if "boxes" not in form and rules.combat.has_wounds:
        notes.append("Wound boxes are the Chill Master’s call: 25 is an average human, 5 very few and 50 very many.")
    names = _forms(classes)
    if len(names) > 1:
        notes.append(f"Class {classes} becomes several forms. Keep those that it has, and give each its own figures.")
    return Converted(block.name, edition, [rules.combat.adopt({"name": name, **form}) for name in names], tuple(notes))


def _is_rated(text: str) -> bool:
    return not _has_dice(text) and len(numbers := _numbers(text)) == 2 and numbers[1] == 15 * numbers[0]


def _edition(written: dict[str, str]) -> str:
    if any(_is_rated(written.get(key, "")) for key in ABILITIES):
        return FIRST
    newer = "-" in written.get("fear", "") or {"strike_rank", "boxes"} & set(written)
    return SECOND if newer or any(map(_has_dice, written.values())) else FIRST


def _has_dice(text: str) -> bool:
    return bool(re.search("d[0-9]", text, re.I))


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall("[0-9]+", text)]


def _checked(figure: str) -> str:
    Figure.parse(figure)
    return figure


def _dice(text: str) -> str:
    rolled, slash, fixed = re.sub(r"[ ()]", "", text.upper().replace("OR", "/")).partition("/")
    return _checked(f"({rolled}){slash}{fixed}")


def _figures(key: str, text: str, *, old: bool) -> dict[str, str]:
    if key == "attack":
        return _attack(text, old=old)
    if _has_dice(text):
        return {key: _dice(text) if key in ABILITIES else str(Figure.parse(_dice(text)).fixed)}
    *before, number = _numbers(text)
    if key in ABILITIES and before and before[0] > number:  # the average comes first, or this is something else
        if before[0] != 15 * number:
            raise ValueError
        number = before[0]
    if key == "fear":
        return {key: str(-number if "-" in text else fear(number) if old else number)}
    return {key: ability(number) if old and key in ABILITIES else str(number)}


def _attack(text: str, *, old: bool) -> dict[str, str]:
    both = re.fullmatch(r"([0-9]{1,2}+|\*)(?![0-9dD+%]| ?[+%]) ?(?:[-/;,xX×@]|at|AT)? ?(.*)", text)
    count, score = both.groups() if both and (both[2] or int(both[1]) <= MOST_ATTACKS) else ("", text)
    figures = {"attacks": str(int(count))} if count.isdigit() else {}
    if _has_dice(score):
        figures["attack"] = _dice(score)
    elif numbers := _numbers(score):
        if numbers[0] < 10 and "%" not in score:  # 1/2 is one attack in two rounds
            raise ValueError
        figures["attack"] = _checked(attack(numbers[0])) if old else str(numbers[0])
    return figures


def _forms(classes: str) -> list[str]:
    initials = {word[0] for word in re.findall("[A-Z]+", classes.upper()) if word not in ("AND", "OR")} or {"C"}
    return [form for form in blocks.FORMS if initials & {form[0], "S"}]
