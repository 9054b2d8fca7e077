"""What a new character may cost in CIPs, what may be learnt, and the prices of improvement."""

from collections.abc import Iterator

from rules.creation import Build, Option, Price, Review, edge_balance, out_of_range, pick_problems
from rules.house import House
from rules.percentile.skills import LEVELS, MASTER

ABILITY_SPAN = (10, 90)
SCHOOLS = {"Communicative": "PER", "Incorporeal": "STA", "Protective": "LCK", "Restorative": "STR"}
LEAST_WILLPOWER, LEAST_SCHOOL_ABILITY = 50, 60
ART_ADVICE = (
    f"A discipline needs WPR {LEAST_WILLPOWER}, and {LEAST_SCHOOL_ABILITY} in its school’s ability: "
    f"{', '.join(f'{school} {ability}' for school, ability in SCHOOLS.items())}."
)


def cost(option: Option, level: int, house: House) -> int:
    """In all, from nothing to `level`."""
    if level < int(option.free):
        return 0
    free = house.number("cost_student") if option.free else 0
    return (house.number(f"cost_{LEVELS[min(level, MASTER)]}") - free) * option.cost_factor


def unmet(build: Build, option: Option) -> str:
    """The prerequisite that the character lacks, if any."""
    if option.kind == "discipline":
        needs = (("WPR", LEAST_WILLPOWER), (SCHOOLS[option.school], LEAST_SCHOOL_ABILITY))
        if short := [f"{key} {least} (now {build.stats[key]})" for key, least in needs if build.stats[key] < least]:
            return f"{option.name} needs {' and '.join(short)}."
    mastered = {pick.option.id for pick in build.picks if pick.level >= MASTER}
    if option.needs and mastered.isdisjoint(pk for pk, _ in option.needs):
        return f"{option.name} needs {' or '.join(name for _, name in option.needs)} at Master."
    return ""


def breaches(build: Build) -> Iterator[str]:
    for key, value in build.stats.items():
        yield from out_of_range(key, value, *ABILITY_SPAN)
    yield from filter(None, (unmet(build, pick.option) for pick in build.picks))


def review(build: Build, house: House) -> Review:
    balance, warnings = edge_balance(build, house)
    abilities = -(-sum(build.stats.values()) // house.number("points_a_cip"))  # part of a CIP is a whole one
    learning = sum(cost(pick.option, pick.level, house) for pick in build.picks if pick.option.kind != "edge")
    left = house.number("starting_cips") + balance - abilities - learning
    problems = [f"CIPs are overspent by {-left}."] * (left < 0)
    problems += [*breaches(build), *pick_problems(build, MASTER), *out_of_range("CIP", build.pools["insight"], 0, 0)]
    return Review({"CIPs": left}, tuple(problems), (*warnings, *[f"CIPs: {left} unspent."] * (left > 0)))


def ability_price(value: int, house: House) -> Price | None:
    return Price(house.number("price_ability"), "insight") if value < ABILITY_SPAN[1] else None


def price(build: Build, option: Option, level: int, house: House) -> Price | None:
    if level > MASTER:
        return None
    amount = max(0, cost(option, level, house) - cost(option, level - 1, house))
    # One who has it already keeps learning, as the text advises for converted characters.
    return Price(amount, "insight", obstacle="" if level else unmet(build, option))
