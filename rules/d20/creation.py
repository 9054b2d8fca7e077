"""The d20 budgets for a new character, and the prices of improving one."""

from collections.abc import Iterator

from rules.creation import Build, Option, Price, Review, edge_balance, out_of_range, pick_problems, points
from rules.d20 import art
from rules.house import House

STAT_POINTS = 100
SKILL_POINTS = 70
STAT_SPAN = (6, 16)
HIGHEST_LEVEL = 10
POOL_SPANS = {"luck": (12, 16), "san": (11, 16), "psy": (6, 6), "insight": (0, 0)}
POOL_NAMES = {"luck": "LUCK", "san": "SAN", "psy": "PSY", "insight": "Insight"}


def breaches(build: Build) -> Iterator[str]:
    for key, value in build.stats.items():
        yield from out_of_range(key, value, *STAT_SPAN)


def review(build: Build, house: House) -> Review:
    stats = STAT_POINTS - sum(build.stats.values()) - max(0, build.pools["luck"] - POOL_SPANS["luck"][0])
    skills = SKILL_POINTS - sum(pick.level + (not pick.option.free) for pick in build.of_kind("skill"))
    balance, warnings = edge_balance(build, house)
    left = _settle({"Skills": skills, "Statistics": stats}, balance)
    problems = [f"{name} are overspent by {points(-amount)}." for name, amount in left.items() if amount < 0]
    problems += breaches(build)
    for key, span in POOL_SPANS.items():
        problems += out_of_range(POOL_NAMES[key], build.pools[key], *span)
    problems += pick_problems(build, HIGHEST_LEVEL)
    if build.phobia_offered and not any(pick.option.phobia for pick in build.picks):
        problems.append("Every character has a phobia. Choose one, with its subject.")
    if allocated := art.allocated([pick.level for pick in build.of_kind("discipline")], house):
        if (short := allocated - build.pools["psy"]) > 0:
            problems.append(f"Disciplines need {allocated} PSY, which is {short} more than there is.")
        warnings.append(art.CLOSES_OFF_MAGIC)
    warnings += [f"{name}: {points(amount)} unspent." for name, amount in left.items() if amount > 0]
    return Review(left, tuple(problems), tuple(warnings))


def _settle(left: dict[str, int], balance: int) -> dict[str, int]:
    """A drawback surplus covers overspending, and an edge surplus eats what is unspent. Nothing else moves."""
    for name, amount in left.items():
        moved = max(0, min(-amount, balance)) if balance > 0 else -max(0, min(amount, -balance))
        left[name], balance = amount + moved, balance - moved
    return {"Statistics": left["Statistics"], "Skills": left["Skills"], "Edges": balance}


def stat_price(value: int, house: House) -> Price | None:
    return Price(house.number("price_stat"), "insight") if value < STAT_SPAN[1] else None


def price(option: Option, level: int, house: House) -> Price:
    if option.kind == "discipline":
        return Price(house.number("psy_level" if level else "psy_discipline"), "psy", allocated=True)
    tier = "skill" if level == 0 else "low" if level <= 5 else "middle" if level <= 9 else "high"
    return Price(house.number(f"price_{tier}"), "insight")
