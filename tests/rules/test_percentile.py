from fractions import Fraction

import pytest

from rules import percentile
from rules.checks import Check, Target
from rules.creation import Build, Option, Pick
from rules.dice import Expression, Fixed
from rules.editions import ruleset
from rules.sheet import Sheet
from tests.rules.options import COURAGE, PHOBIA, SEANCE, SKILLS

RULES = ruleset("2e")
AVERAGE = {stat.key: 50 for stat in RULES.stats}


def painted(target, bands):
    """The number line, painted from the last band that can fit to the first."""
    tens, half = target // 10, target // 2
    last_colossal, first_low, last_high = {
        "chart": (tens, min(target - tens + 1, target), half),
        "book": (tens - 1, target - tens, half - 1),
        "ten": (tens, target - 10, half),
    }[bands]
    line = {}
    for grade, first, last in (
        ("medium", 1, target),
        ("high", 1, last_high),
        ("low", first_low, target),
        ("colossal", 1, last_colossal),
        ("failure", min(target + 1, 100), 100),
    ):
        line.update(dict.fromkeys(range(first, last + 1), grade))
    return [line[roll] for roll in range(1, 101)]


@pytest.mark.parametrize("bands", ["chart", "book", "ten"])
def test_every_target_against_every_roll(bands):
    for target in range(151):
        line = painted(target, bands)
        assert [percentile.grade(target, roll, bands=bands) for roll in range(1, 101)] == line, target
        assert percentile.odds(target, bands=bands) == {
            grade: Fraction(line.count(grade), 100) for grade in percentile.Grade
        }


@pytest.mark.parametrize(
    ("target", "bands", "widths"),
    [(66, "chart", (6, 27, 27, 6, 34)), (66, "ten", (6, 27, 22, 11, 34)), (50, "book", (4, 20, 20, 6, 50))],
)
def test_the_worked_examples(target, bands, widths):
    grades = ("colossal", "high", "medium", "low", "failure")
    line = [grade for grade, width in zip(grades, widths, strict=True) for _ in range(width)]
    assert [percentile.grade(target, roll, bands=bands) for roll in range(1, 101)] == line


@pytest.mark.parametrize("face", [0, 101])
def test_a_face_out_of_range_is_a_value_error(face):
    with pytest.raises(ValueError, match="1 to 100"):
        percentile.grade(50, face)


def test_a_score_is_never_more_than_twice_its_base():
    assert [percentile.skill_score([40, 46], level) for level in ("student", "teacher", "master")] == [58, 73, 86]
    assert percentile.skill_score([60], "master") == 110
    assert RULES.rate_skill([40, 46], None).target.total == 21


@pytest.mark.parametrize(("creatures", "target"), [(4, 20), (5, 10), (8, 0), (16, -10)])
def test_outnumbering_costs_10_a_step(creatures, target):
    assert percentile.fear_target(60, -40, creatures=creatures, party=4) == target


@pytest.mark.parametrize(
    ("rank", "faces", "stamina", "wounds"),
    [
        (1, [1], 0, 0),
        (3, [5], 5, 0),
        (4, [7, 2], 7, 1),
        (7, [3, 10, 1, 8, 3], 22, 3),
        (13, [2] * 9, 30, 16),
        (5, [2, 2, 2], 4, 2),
        (10, [9, 2, 4, 10, 5, 6, 5, 8], 50, 24),
    ],
)
def test_damage(rank, faces, stamina, wounds):
    done = percentile.damage(rank, Fixed(faces))
    assert (done.stamina, done.wounds) == (stamina, wounds)


@pytest.mark.parametrize(
    ("actor", "opponent", "left"), [(3, 99, "colossal"), (20, 64, "medium"), (40, 40, None), (64, 3, None)]
)
def test_an_opposed_check_takes_one_grade_from_the_other(actor, opponent, left):
    found = RULES.opposed(*(RULES.resolve(Check(Target.of(66)), [face]) for face in (actor, opponent)))
    assert (found and found.key) == left


def test_derived_figures():
    figures = dict(RULES.derived(AVERAGE | {"AGL": 65, "STR": 41}))
    assert list(figures.values()) == ["41", "115", "26", "22", "6 + 1d10"]


@pytest.mark.parametrize(
    ("stamina", "wounds", "conditions"), [(9, 19, ()), (0, 20, ("unconscious", "critical")), (9, 25, ("dead",))]
)
def test_wounds(stamina, wounds, conditions):
    assert RULES.conditions(Sheet(AVERAGE, {"stamina": stamina, "wounds": wounds})) == conditions


def test_a_disciplines_base_is_a_third_of_pcn_and_its_schools_ability():
    sheet = Sheet(AVERAGE | {"PCN": 62, "STA": 67}, {})
    assert [RULES.discipline(sheet, "Incorporeal", level, Expression()).target.total for level in (0, 2)] == [58, 86]


def test_the_budget():
    martial = Option("skill", "m", "Martial Arts", cost_factor=2)
    picks = (Pick(SKILLS[1], 2), Pick(martial, 1), Pick(SKILLS[2], 0), Pick(PHOBIA, 3, "rats"), Pick(COURAGE, 1))
    review = RULES.review(Build(AVERAGE | {"AGL": 51}, {"insight": 0}, picks))
    assert (review.left, review.problems) == ({"CIPs": 100 - 81 - 7 - 6 - 1 + 3 - 2}, ())


def test_each_prerequisite_is_named():
    forensics = Option("skill", "f", "Forensics", needs=(("s1", "Medicine"), ("s2", "Investigation")))
    picks = (Pick(forensics, 0), Pick(SEANCE, 0), Pick(SKILLS[1], 1))
    assert RULES.review(Build(AVERAGE | {"AGL": 5}, {"insight": 0}, picks)).problems == (
        "AGL is 5, which is 5 under the least allowed, 10.",
        "Forensics needs Medicine or Investigation at Master.",
        "Seance needs STA 60 (now 50).",
    )
    assert RULES.review(Build(AVERAGE | {"STA": 60}, {"insight": 0}, (*picks[:2], Pick(SKILLS[2], 2)))).problems == ()
