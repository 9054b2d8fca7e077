from fractions import Fraction

import pytest

from rules import editions, odds
from rules.checks import Check, Target
from rules.editions import ruleset
from rules.fear import Fear
from rules.sheet import Edge, Sheet

RULES = ruleset("d20")
FEARS_THE_DEAD = Edge("Phobia", 4, "The Dead", phobia=True)


def sheet(*edges, willpower=11, san=16):
    return Sheet({}, {"stamina": 10, "willpower": willpower, "san": san}, edges)


@pytest.mark.parametrize(
    ("die", "grade", "enough"), [(7, "moderate", True), (8, "limited", False), (13, "failure", False)]
)
def test_a_success_that_misses_the_margin_keeps_its_grade(die, grade, enough):
    roll = RULES.resolve(Check(Target.of(12), required_margin=5), [die])
    assert (roll.grade.key, roll.enough) == (grade, enough)


def test_a_natural_1_is_always_enough():
    check = Check(Target.of(3), required_margin=10)
    assert RULES.resolve(check, [1]).enough
    assert odds.of_success(RULES, check) == Fraction(1, 20)


def test_a_general_check_only_passes_or_fails():
    found = odds.by_grade(RULES, Check(Target.of(13), general=True))
    assert {grade.key: chance for grade, chance in found.items()} == {"fail": Fraction(7, 20), "pass": Fraction(13, 20)}


@pytest.mark.parametrize(
    ("fear", "target"),
    [
        (Fear(3), 8),
        (Fear(3, phobia="the  dead"), 7),
        (Fear(5, phobia="the dead"), 6),
        (Fear(0, phobia="the dead"), 7),
        (Fear(3, phobia="spiders"), 8),
        (Fear(0), 11),
    ],
)
def test_a_tagged_phobia_uses_the_higher_level(fear, target):
    assert RULES.fear_target(sheet(FEARS_THE_DEAD), fear).total == target


def test_at_level_0_only_those_with_the_phobia_roll():
    assert RULES.fear_target(sheet(FEARS_THE_DEAD), Fear(0, phobia="spiders")) is None


def test_a_fear_target_shows_its_sum():
    target = RULES.fear_target(sheet(Edge("Courage", 2, fear_modifier=2)), Fear(3, creatures=5, party=4))
    assert (str(target), target.total) == ("Willpower 11 − level 3 − outnumbered 2 + Courage 4", 10)


def test_expected_loss_weighs_the_fear_table_and_stops_at_0():
    check, fear = Check(Target.of(8)), Fear(3, mind_blasting=True)  # 40% terrible, 20% failure
    assert odds.expected_losses(RULES, check, fear, sheet()) == {"willpower": Fraction(6, 5), "san": 1}
    assert odds.expected_losses(RULES, check, fear, sheet(willpower=1))["willpower"] == Fraction(3, 5)


def test_equal_contestants_have_equal_chances():
    # Nobody wins when both fail (100 of 400) or both succeed on the same face (10 of 400).
    found = odds.of_winning(RULES, Check(Target.of(10)), Check(Target.of(10)))
    assert found == {0: Fraction(145, 400), 1: Fraction(145, 400), None: Fraction(110, 400)}


@pytest.mark.parametrize(
    ("level", "number", "rank"),
    [(None, 5, "Untrained"), (2, 13, "Novice"), (3, 14, "Student"), (6, 17, "Teacher"), (10, 21, "Master")],
)
def test_ranks(level, number, rank):
    rating = RULES.rate_skill([10, 12], level)
    assert (rating.target.total, rating.rank) == (number, rank)


@pytest.mark.parametrize(
    ("san", "word"), [(17, "Very Stable"), (15, "Stable"), (12, "Stable"), (11, "Just Stable"), (10, "Unstable")]
)
def test_sanity_has_a_word(san, word):
    assert RULES.pool_note("san", sheet(san=san)) == word


def test_every_default_passes_its_own_check():
    assert all(rule.clean(rule.default) == rule.default for rule in RULES.house.rules.values())


def test_a_natural_20_under_the_target_is_not_said_to_have_made_it():
    rules = editions.ruleset("d20")
    assert rules.account(rules.resolve(Check(Target.of(23)), [20])) == "Rolled 20 against 23"
