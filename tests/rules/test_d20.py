from fractions import Fraction
from itertools import product

import pytest

from rules import d20

FACES = range(1, 21)
TARGETS = range(-10, 41)
ORDER = ["terrible", "failure", "limited", "moderate", "high", "complete"]
# The rule's table, one margin at a time.
BY_MARGIN = {
    **dict.fromkeys(range(-40, -4), "terrible"),
    **dict.fromkeys([-4, -3, -2, -1], "failure"),
    **dict.fromkeys([0, 1, 2, 3, 4], "limited"),
    **dict.fromkeys([5, 6, 7, 8, 9], "moderate"),
    **dict.fromkeys([10, 11, 12, 13, 14], "high"),
    **dict.fromkeys(range(15, 50), "complete"),
}


def by_the_book(target, roll):
    place = ORDER.index(BY_MARGIN[target - roll])
    if roll == 1:
        place = max(place, ORDER.index("limited"))
    if roll == 20:
        place = min(place, ORDER.index("failure"))
    return ORDER[place]


def test_the_handgun_example_is_14_and_hits_on_14_or_less():
    assert d20.skill_number([10, 12], 3) == 14
    assert [roll for roll in FACES if d20.grade(14, roll).success] == list(range(1, 15))


@pytest.mark.parametrize(
    ("stats", "level", "down", "nearest"),
    [([10, 11], 0, 10, 11), ([12, 13], 0, 12, 13), ([10, 10, 11], 2, 12, 12), ([16, 16, 15], 10, 25, 26)],
)
def test_the_average_rounds_down_or_by_house_rule_with_halves_up(stats, level, down, nearest):
    assert d20.skill_number(stats, level) == down
    assert d20.skill_number(stats, level, rounding="nearest") == nearest


@pytest.mark.parametrize(("stats", "level", "rounding"), [([], 1, "down"), ([10], -1, "down"), ([10], 1, "up")])
def test_a_senseless_skill_is_refused(stats, level, rounding):
    with pytest.raises(ValueError, match=r"statistic|level|rounding"):
        d20.skill_number(stats, level, rounding=rounding)


def test_every_face_against_every_target():
    assert d20.grade(14, 9) == "moderate"
    for target, roll in product(TARGETS, FACES):
        assert d20.grade(target, roll) == by_the_book(target, roll), (target, roll)
        assert d20.grade(target, roll, criticals=False) == BY_MARGIN[target - roll]


@pytest.mark.parametrize("face", [0, 21, -1, 2.5, True, "7"])
def test_a_face_out_of_range_is_a_value_error(face):
    with pytest.raises(ValueError, match="1 to 20"):
        d20.grade(10, face)
    with pytest.raises(ValueError, match="1 to 20"):
        d20.contest((10, 5), (10, face))


@pytest.mark.parametrize(
    ("options", "keep"),
    [
        ({}, lambda a, b: a),
        ({"advantage": True}, min),
        ({"disadvantage": True}, max),
        ({"advantage": True, "disadvantage": True}, lambda a, b: a),
        ({"advantage": True, "as_printed": True}, max),
        ({"disadvantage": True, "as_printed": True}, min),
    ],
)
def test_odds_equal_a_count_of_all_400_throws(options, keep):
    for target in TARGETS:
        grades = [by_the_book(target, keep(a, b)) for a, b in product(FACES, FACES)]
        odds = d20.odds(target, **options)
        assert odds == {grade: Fraction(grades.count(grade), 400) for grade in ORDER}
        assert sum(odds.values()) == 1


@pytest.mark.parametrize(
    ("first", "second", "winner"),
    [
        ((14, 9), (12, 7), 0),  # level on margin, so the higher Skill Number
        ((14, 10), (12, 7), 1),
        ((12, 7), (12, 7), None),
        ((10, 11), (10, 19), None),
        ((30, 20), (5, 5), 1),  # a natural 20 fails, whatever its margin
        ((-3, 1), (10, 11), 0),  # a natural 1 succeeds, whatever its margin
        ((6, 1), (18, 2), 1),
    ],
)
def test_contests(first, second, winner):
    assert d20.contest(first, second) == winner


def test_a_contest_over_every_pair_of_faces():
    for one, other in product(FACES, FACES):
        # 14 against 12: the first wins ties, so keeps up while rolling at most 2 higher.
        first_wins = one <= 14 and (other > 12 or one <= other + 2)
        expected = 0 if first_wins else 1 if other <= 12 else None
        assert d20.contest((14, one), (12, other)) == expected
        assert d20.contest((12, other), (14, one)) == {0: 1, 1: 0, None: None}[expected]


def test_a_tie_goes_to_the_skill_number_before_modifiers():
    assert d20.contest((10, 10), (12, 7), modifiers=(5, 0)) == 1


@pytest.mark.parametrize(
    ("creatures", "target"), [(0, 8), (4, 8), (5, 6), (7, 6), (8, 4), (15, 4), (16, 2), (31, 2), (32, 0), (64, -2)]
)
def test_outnumbering_costs_2_a_step(creatures, target):
    assert d20.fear_target(11, 3, creatures=creatures, party=4) == target


def test_courage_adds_to_a_fear_target():
    assert d20.fear_target(11, 3, modifier=2) == 10
