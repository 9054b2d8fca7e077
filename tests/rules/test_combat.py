from fractions import Fraction

import pytest

from rules import creatures, odds
from rules.creatures import Figure
from rules.dice import Fixed
from rules.editions import ruleset

D20, SECOND = ruleset("d20"), ruleset("2e")


@pytest.mark.parametrize(
    ("text", "faces", "rolled", "fixed"),
    [
        ("(90+2D10)/105", [3, 4], 97, 105),
        ("(2d10)/12", [1, 1], 2, 12),
        (" 60 ", [], 60, 60),
        ("2d10+3", [5, 5], 13, 14),
    ],
)
def test_a_figure_is_rolled_or_fixed(text, faces, rolled, fixed):
    assert (Figure.parse(text).value(Fixed(faces)), Figure.parse(text).value(None)) == (rolled, fixed)


@pytest.mark.parametrize("text", ["", "lots", "(90+2D)/105", "(90+101D10)/105", "2d10/"])
def test_a_bad_figure_is_refused_with_an_example(text):
    with pytest.raises(ValueError, match="such as"):
        Figure.parse(text)


def test_a_multiplier_is_a_number_or_a_fraction():
    assert [creatures.multiplier(text) for text in ("", "3", "1/2", "0.25")] == [1, 3, Fraction(1, 2), Fraction(1, 4)]


@pytest.mark.parametrize("rules", [D20, SECOND])
def test_better_grades_raise_the_strike_rank_by_1_2_and_4(rules):
    assert [rules.combat.rank(5, grade) for grade in rules.combat.successes] == [5, 6, 7, 9]


@pytest.mark.parametrize(
    ("rank", "grade", "faces", "stamina"),
    [(7, 0, [10, 10, 1, 1], 5), (2, 0, [1], 2), (2, 3, [1, 1, 1], 6), (1, 0, [1], 0)],
)
def test_d20_damage_is_a_fifth_rounded_up_with_a_least_by_grade(rank, grade, faces, stamina):
    assert D20.combat.damage(rank, D20.combat.successes[grade], Fixed(faces)) == {"stamina": stamina}


def test_initiative():
    assert (SECOND.combat.initiative(67, Fixed([4])), D20.combat.initiative(13, Fixed([4]))) == (10, 10)


@pytest.mark.parametrize(("rules", "at_100"), [(SECOND, Fraction(99, 100)), (D20, Fraction(19, 20))])
def test_only_an_accident_over_100_cannot_miss(rules, at_100):
    assert [odds.of_success(rules, rules.combat.accident(number)[0]) for number in (100, 101)] == [at_100, 1]
    assert rules.combat.accident(65)[1] == 6


def test_evil_way_scores():
    stats = {"EWS": 100, "WPR": 29}
    assert [SECOND.combat.evil_way(stats, "Mental", level) for level in range(3)] == [58, 73, 86]
    assert SECOND.combat.evil_way(stats, "", 2) == 100


def test_a_creature_converts_to_d20_at_five_to_one():
    form = {"name": "Corporeal", "AGL": "(45+2D10)/60", "PCN": "75", "STA": "90", "WPR": "90", "EWS": "125"}
    converted = D20.combat.adopt(form | {"attack": "(85+1D10)/100", "fear": "-40", "boxes": "25"})
    expected = {"AGL": 12, "CON": 18, "INT": 17, "PER": 15, "WPR": 18, "EWS": 25, "attack": 20, "fear": 8}
    assert converted == {"name": "Corporeal", **{key: str(value) for key, value in expected.items()}}
