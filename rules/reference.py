"""The rules in words, as a rule set tells them from a campaign's own figures."""

from dataclasses import dataclass

from rules.house import House, Standing

PUBLISHED, RULING, HOUSE = Standing.PUBLISHED, Standing.RULING, Standing.HOUSE


@dataclass(frozen=True)
class Chapter:
    title: str
    rules: tuple[tuple[str, str], ...]  # (sentence, standing)


def chapter(house: House, title: str, *rules: tuple[Standing, str]) -> Chapter:
    """A {key} in a sentence is a house rule. Where the campaign has changed one, the sentence is its own."""
    shown = {key: rule.show(house.values[key]) for key, rule in house.rules.items()}
    changed = [f"{{{key}}}" for key, rule in house.rules.items() if house.values[key] != rule.default]
    return Chapter(
        title,
        tuple(
            (text.format_map(shown), "this campaign" if any(key in text for key in changed) else standing)
            for standing, text in rules
        ),
    )
