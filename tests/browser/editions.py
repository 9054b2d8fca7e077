"""What differs between the rule sets in the browser tests. Every figure is worked out from the rules."""

from types import SimpleNamespace

from tests.table import CASTS

EDITIONS = {
    "d20": SimpleNamespace(
        stats=CASTS["d20"],
        gun=("Handgun", "3"),
        gun_roll=(9, "Made 14 by 5"),
        gun_on=("INT PER", "Handgun 14 → 17", "14 + 3"),
        bad_die=(21, "from 1 to 20"),
        insight="Insight",
        toms_stamina=15,
        toms_fear="Willpower 11 − phobia 4",
        fear_target=11,
        shaken=(12, None, "Failure: shaken"),
        flees=(19, 3, "Willpower 11 → 8"),
        holds=(7, None, "Limited: holds"),
        check=(("9", "Moderate"), ("13", "Failure")),
        contest=(10, 11, 3),
        # The builder: four taps on Willpower, and two on a skill.
        skill="Occult",
        skill_number="13",
        left=["16", "68", "0"],
        raise_first=[],
        willpower=14,
        next_level=(1, "level 2, for 1 Insight Point"),
        seance=(0, "level 0, for 5 PSY", True),
        seance_roll=("WPR 14 + level 0 − SAN 2", "Cost (1d2)"),
        rank="Novice",
    ),
    "2e": SimpleNamespace(
        stats=CASTS["2e"],
        gun=("Pistol", "Student"),
        gun_roll=(32, "Rolled 32 against 65"),
        gun_on=("DEX WPR", "Pistol 65 → 73", "58 + 15"),
        bad_die=(101, "from 1 to 100"),
        insight="CIP",
        toms_stamina=65,
        toms_fear="Willpower 45 − phobia 20",
        fear_target=51,
        shaken=(50, 4, "Low: shaken"),
        flees=("00", 12, "Willpower 45 → 33"),
        holds=(2, None, "Colossal: holds"),
        check=(("40", "Medium"), ("61", "Failure")),
        contest=(50, 51, 3),
        skill="History",
        skill_number="80",
        left=["29"],
        raise_first=["Stamina"] * 4,
        willpower=60,
        next_level=(4, "Master, for 4 CIPs"),
        seance=(1, "Student, for 1 CIP", False),
        seance_roll=("33 + 15", "Cost (1d10)"),
        rank="Master",
    ),
}
