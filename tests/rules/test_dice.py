from fractions import Fraction
from itertools import product

import pytest

from rules.dice import FAIR, Expression, Fixed


def test_fixed_dice_come_up_as_listed_and_then_run_out():
    dice = Fixed([3, 10])
    assert [dice.roll(10), dice.roll(10)] == [3, 10]
    with pytest.raises(ValueError, match="run out"):
        dice.roll(10)


def test_a_fixed_face_must_be_on_the_die():
    with pytest.raises(ValueError, match="1 to 4"):
        Fixed([5]).roll(4)


def test_fair_dice_show_every_face_and_no_other():
    assert {FAIR.roll(4) for _ in range(400)} == {1, 2, 3, 4}


@pytest.mark.parametrize(
    ("text", "faces", "total", "written"),
    [
        (" +2 ", [], 2, "2"),
        ("D4", [3], 3, "1d4"),
        ("2 d 10 + 1", [4, 9], 14, "2d10+1"),
        ("1d2-3", [1], 0, "1d2-3"),
        ("2d10 × 2", [1, 2], 6, "2d10x2"),
    ],
)
def test_expressions(text, faces, total, written):
    assert Expression.parse(text).roll(Fixed(faces)) == total
    assert str(Expression.parse(text)) == written


@pytest.mark.parametrize("text", ["", "d", "1d", "-1", "1 2", "0d6", "1d0", "101d6", "1d4+", "٣", "9" * 5000])
def test_a_bad_expression_is_refused_with_an_example(text):
    with pytest.raises(ValueError, match="such as"):
        Expression.parse(text)


@pytest.mark.parametrize("at_most", [0, 5, 99])
def test_the_mean_equals_a_count_of_every_throw(at_most):
    totals = [min(max(sum(throw) - 4, 0), at_most) for throw in product(range(1, 7), repeat=3)]
    assert Expression.parse("3d6-4").mean(at_most=at_most) == Fraction(sum(totals), 216)
