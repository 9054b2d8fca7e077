import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.creation import Build, Pick
from rules.dice import Expression
from rules.editions import ruleset
from rules.sheet import Sheet
from tests.rules.options import COURAGE, COWARDICE, PHOBIA, SEANCE, SKILLS

RULES = ruleset("d20")
KEYS = [stat.key for stat in RULES.stats]
POOLS = {"luck": 12, "san": 16, "psy": 6, "insight": 0}


def spread(total, parts):
    return [total // parts + (n < total % parts) for n in range(parts)]


def build(stat_points=100, skill_points=70, *, luck=12, san=16, phobia=1, cowardice=0, courage=0, seance=None):
    picks = [Pick(skill, cost - 1) for skill, cost in zip(SKILLS[1:9], spread(skill_points, 8), strict=True)]
    picks += [Pick(PHOBIA, phobia, "rats")] * bool(phobia) + [Pick(SEANCE, seance)] * (seance is not None)
    picks += [Pick(edge, level) for edge, level in ((COWARDICE, cowardice), (COURAGE, courage)) if level]
    return Build(dict(zip(KEYS, spread(stat_points, 8), strict=True)), POOLS | {"luck": luck, "san": san}, tuple(picks))


@settings(max_examples=1500, derandomize=True, database=None, deadline=None)
@given(
    stats=st.integers(92, 108),
    skills=st.integers(62, 78),
    luck=st.sampled_from([12, 12, 12, 13, 16, 11, 17]),
    san=st.sampled_from([16, 16, 16, 11, 10, 17]),
    phobia=st.integers(0, 6),
    cowardice=st.integers(0, 3),
    courage=st.integers(0, 3),
    seance=st.sampled_from([None, None, 0, 1, 2]),
)
def test_the_review_accepts_exactly_what_some_split_of_the_surplus_pays_for(
    stats, skills, luck, san, phobia, cowardice, courage, seance
):
    surplus = min(phobia + 3 * cowardice, 10) - 2 * courage
    shares = range(min(surplus, 0), max(surplus, 0) + 1)
    paid = any(stats + luck - 12 <= 100 + share and skills <= 70 + surplus - share for share in shares)
    legal = paid and 12 <= luck <= 16 and 11 <= san <= 16 and 1 <= phobia <= 5 and seance != 2
    made = build(stats, skills, luck=luck, san=san, phobia=phobia, cowardice=cowardice, courage=courage, seance=seance)
    assert (RULES.review(made).problems == ()) == legal


def test_each_problem_is_named_with_its_amount():
    made = build(103, 72, phobia=0)
    made = Build({**made.stats, "AGL": 17}, made.pools, made.picks)
    assert RULES.review(made).problems == (
        "Statistics are overspent by 7 points.",
        "Skills are overspent by 2 points.",
        "AGL is 17, which is 1 over the most allowed, 16.",
        "Every character has a phobia. Choose one, with its subject.",
    )


def test_a_new_skill_at_level_10_costs_11_and_a_free_one_10():
    made = Build(build().stats, POOLS, (Pick(SKILLS[0], 10), Pick(SKILLS[1], 10)))
    assert RULES.review(made).left["Skills"] == 70 - 21


def test_unspent_points_and_closing_off_magic_are_only_warnings():
    found = RULES.review(build(98, seance=0))
    assert found.problems == ()
    assert "Statistics: 2 points unspent." in found.warnings
    assert any("closes off magic" in warning for warning in found.warnings)


def test_the_prices_of_improvement():
    assert [RULES.price(build(), SKILLS[1], level).amount for level in (0, 1, 5, 6, 9, 10, 14)] == [2, 1, 1, 2, 2, 3, 3]
    assert (RULES.stat_price(15).amount, RULES.stat_price(16)) == (10, None)


@pytest.mark.parametrize(("san", "target"), [(16, 15), (15, 17), (11, 17), (10, 19)])
def test_san_modifies_the_art(san, target):
    sheet = Sheet({"WPR": 15}, {"san": san, "willpower": 3})
    assert RULES.discipline(sheet, "Incorporeal", 2, Expression()).target.total == target


@pytest.mark.parametrize(("power", "cost", "possible"), [(1, 1, True), (5, 1, True), (6, 2, True), (7, 2, False)])
def test_a_spell_costs_1_for_each_5_power_or_part_and_needs_unallocated_psy(power, cost, possible):
    spell = RULES.spell(Sheet({"WPR": 12}, {"san": 12, "willpower": 3, "psy": 12}, discipline_levels=(1,)), power)
    assert (spell.cost.plus, not spell.obstacle) == (cost, possible)
