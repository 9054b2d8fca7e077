"""Characters from one edition to the next, each with a report."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace

from rules.d20 import art
from rules.d20.combat import RENAMED, D20Combat, nearest
from rules.d20.creation import STAT_SPAN
from rules.d20.ruleset import D20
from rules.dice import Expression, checked_face
from rules.percentile import creation, skills
from rules.percentile.ruleset import Percentile
from rules.ruleset import Ruleset

SECOND, LATEST = Percentile.key, D20.key
OLD_BONUSES = (15, 30, 55)
POINTS_A_CIP = 500
SCALE = D20Combat.scale
D20_LEVELS = (3, 6, 10)
RENAMED_SKILLS = {
    r"acting ?/ ?drama|drama": "Acting",
    r"modell?ing": "Savoir-Faire",
    r"outdoor survival": "Survival",
    r"police forensic pathology": "Forensics",
    r"(?:(?:long|short|cross|composite|compound) ?)?bows?(?:[,:].*| \(.*)?": "Bow",
    r"thrown\b.*|.*(?:[, (]thrown\)?| throwing)|boomerang|javelin|shuriken": "Thrown Weapons",
    r"bolas?|lasso|whip": "Entangler",
}
# A ruling. Without it a character would keep Pistol, and be untrained with the d20 table's pistols.
COUNTERPARTS = {
    "Pistol": "Handgun",
    "Boxing": "Brawl",
    "Blackjack": "Club",
    "Occult Lore": "Occult",
    "Comparative Religion": "Religion",
    "Legend/Lore": "Legend and Lore",
    "Computer": "Computers",
    "Filching": "Sleight of Hand",
}


@dataclass(frozen=True)
class Held:
    kind: str
    name: str
    level: int
    subject: str = ""

    def __str__(self) -> str:
        return f"{self.name}: {self.subject}" if self.subject else self.name


@dataclass(frozen=True)
class Conversion:
    stats: dict[str, int]
    pools: dict[str, int]
    held: list[Held]
    changed: list[str] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)  # what needs the CM's eye


@dataclass(frozen=True)
class OldSkill:
    name: str
    level: int
    abilities: Sequence[str]  # those of the second edition skill that it becomes
    score: int | None = None
    subject: str = ""


@dataclass(frozen=True)
class OldDiscipline:
    name: str
    school: str
    die: int


def renamed(skill: str) -> str:
    return next((new for old, new in RENAMED_SKILLS.items() if re.fullmatch(old, skill, re.I)), skill)


def level_of(die: int) -> int:
    return (checked_face(die, 10) >= 7) + (die == 10)


def best_of(held: Sequence[Held], changed: list[str]) -> list[Held]:
    best: dict[tuple[str, str], Held] = {}
    for each in held:
        if other := best.get(key := (each.kind, str(each).lower())):
            changed.append(f"{each} is there more than once, and keeps its best level.")
        best[key] = other if other and other.level >= each.level else each
    return list(best.values())


def from_first_edition(
    abilities: Mapping[str, int], points: int, old_skills: Sequence[OldSkill], disciplines: Sequence[OldDiscipline]
) -> Conversion:
    made = Conversion(dict(abilities), {"insight": nearest(points, POINTS_A_CIP)}, [])
    made.changed.append(f"{points:,} Insight Points ÷ {POINTS_A_CIP} gives CIPs: {made.pools['insight']}.")
    best = {(renamed(s.name).lower(), s.subject.lower()): s for s in sorted(old_skills, key=lambda s: s.level)}
    held = [_skill(skill, made, kept=skill in best.values()) for skill in old_skills] + [
        _discipline(each, made) for each in disciplines
    ]
    made.held.extend(best_of(held, made.changed))
    derived = ", ".join(f"{name} {value}" for name, value in Percentile({}).derived(abilities))
    made.changed.append(f"Worked out anew: {derived}.")
    return made


def _skill(skill: OldSkill, made: Conversion, *, kept: bool) -> Held:
    held, level = Held("skill", renamed(skill.name), skill.level, skill.subject), skills.LEVELS[skill.level]
    base = skills.base([made.stats[key] for key in skill.abilities])
    old = base + OLD_BONUSES[skill.level] if skill.score is None else skill.score
    lowered = old - 5 * (skill.level == skills.MASTER)
    new, shown = min(lowered, 2 * base), base + skills.bonus(base, level)
    if held.name.lower() != skill.name.lower():
        made.changed.append(f"{skill.name} is now {held.name}.")
    if why := ["a Master drops by 5"] * (lowered < old) + [f"at most twice its base of {base}"] * (new < lowered):
        made.changed.append(f"{held} {old} → {new}: {', then '.join(why)}.")
    if kept and new != shown:
        made.attention.append(
            f"{held} converts to {new}, but the sheet will show {shown}: {level.title()} on a base of {base}, "
            f"from {' '.join(skill.abilities)}. Change its level or the skill’s abilities if that matters."
        )
    return held


def _discipline(discipline: OldDiscipline, made: Conversion) -> Held:
    level, ability = level_of(discipline.die), creation.SCHOOLS[discipline.school]
    base = (made.stats["PCN"] + made.stats[ability]) // 3
    made.changed.append(
        f"{discipline.name}: the d10 shows {discipline.die}, so {skills.LEVELS[level].title()}. "
        f"Its base is {base}, and its score {base + skills.bonus(base, skills.LEVELS[level])}."
    )
    needs = (("WPR", creation.LEAST_WILLPOWER), (ability, creation.LEAST_SCHOOL_ABILITY))
    if short := [f"{key} {least} (now {made.stats[key]})" for key, least in needs if made.stats[key] < least]:
        made.attention.append(
            f"{discipline.name} needs {' and '.join(short)}, and is kept. Leave it, swap it by agreement, "
            "or steer up to half of new CIPs to the missing ability."
        )
    return Held("discipline", discipline.name, level)


def d20_name(skill: str, known: Container[str]) -> str:
    """`known` holds the d20 campaign's skills, in lower case."""
    other = COUNTERPARTS.get(skill, skill)
    return other if other.lower() in known and skill.lower() not in known else skill


def d20_stats(abilities: Sequence[str]) -> list[str]:
    """LUCK is a pool there, so no skill rests on it."""
    return [RENAMED.get(key, key) for key in abilities if key != "LCK"] or ["WPR"]


def d20_cost(cost: str) -> str:
    return str(max(1, nearest(int(Expression.parse(cost).mean(at_most=9999)), SCALE)))


def d20_modifier(modifier: int) -> int:
    return nearest(abs(modifier), SCALE) * (-1 if modifier < 0 else 1)


def to_d20(
    abilities: Mapping[str, int], pools: Mapping[str, int], held: Sequence[Held], rules: Ruleset, known: Container[str]
) -> Conversion:
    made = Conversion({}, {"san": 16, "insight": pools.get("insight", 0)}, [])
    figures = {
        RENAMED.get(key, key): (f"{key} {value}", nearest(value, SCALE)) for key, value in sorted(abilities.items())
    }
    figures["INT"] = ("(PCN + WPR) ÷ 10", nearest(abilities["PCN"] + abilities["WPR"], 2 * SCALE))
    for key, (source, value) in figures.items():
        made.stats[key] = max(STAT_SPAN[0], min(value, STAT_SPAN[1]))
        if made.stats[key] != value:
            made.attention.append(f"{source} gives {key} {value}, which is held to {made.stats[key]}.")
    made.changed.append(", ".join(f"{source} → {key} {made.stats[key]}" for key, (source, _) in figures.items()) + ".")
    made.pools["luck"] = made.stats.pop("LUCK")
    for pool, old, new in (("stamina", "STA", "CON"), ("willpower", "WPR", "WPR")):
        if (left := pools.get(pool, abilities[old])) < abilities[old]:
            made.pools[pool] = min(made.stats[new], max(nearest(left, SCALE), left > 0))
            made.changed.append(f"Current {pool.title()} {left} → {made.pools[pool]}.")
    if pools.get("wounds"):
        made.attention.append(
            f"d20 has no wounds, so {pools['wounds']} are dropped. Lower Stamina if they should tell."
        )
    made.held.extend(best_of([_d20_held(each, known, made.changed) for each in held], made.changed))
    needed = art.allocated([each.level for each in made.held if each.kind == "discipline"], rules.house)
    made.pools["psy"] = max(6, needed)
    made.changed.append(
        f"SAN is 16, PSY is {made.pools['psy']}, and CIPs become Insight Points: {made.pools['insight']}."
    )
    return made


def _d20_held(held: Held, known: Container[str], changed: list[str]) -> Held:
    if held.kind not in ("skill", "discipline"):
        return held
    rank = min(held.level, skills.MASTER)
    new = replace(held, name=d20_name(held.name, known) if held.kind == "skill" else held.name, level=D20_LEVELS[rank])
    changed.append(f"{held}, {skills.LEVELS[rank].title()} → {f'{new}, ' * (new.name != held.name)}level {new.level}.")
    return new
