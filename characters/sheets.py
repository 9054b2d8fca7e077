"""Turns a character's rows into the values that the rules and the pages work with."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from campaigns.models import Campaign
from catalog.models import LEARNABLE, Learnable, Skill, Weapon
from catalog.tables import Catalog
from characters.models import Character, holding_key, split_key, titled
from rules.checks import Target
from rules.creation import Build, Pick
from rules.dice import Expression
from rules.ruleset import Ruleset
from rules.sheet import Edge, Pool, Power, Sheet, same_subject


@dataclass(frozen=True)
class Rollable:
    """A skill, statistic or pool, as one character would roll it."""

    key: str
    name: str
    target: Target
    rank: str = ""
    trained: bool = True
    description: str = ""
    cost: Expression | None = None
    obstacle: str = ""


@dataclass(frozen=True)
class PoolValue:
    pool: Pool
    value: int
    maximum: int | None
    note: str


@dataclass(frozen=True)
class Held:
    row: Learnable
    subject: str
    level: int

    @property
    def name(self) -> str:
        return titled(self.row, self.subject)


class CharacterSheet:
    def __init__(self, character: Character, rules: Ruleset, catalog: Catalog) -> None:
        self.character, self.rules, self.catalog = character, rules, catalog

    def holdings(self, kind: str) -> list[Held]:
        found = [
            Held(self.catalog.table(kind)[holding.row_id], holding.subject, holding.level)
            for holding in self.character.held.values()
            if holding.kind == kind and holding.level is not None
        ]
        return sorted(found, key=lambda held: held.name.casefold())

    @cached_property
    def edges(self) -> list[Held]:
        return self.holdings("edge")

    @cached_property
    def disciplines(self) -> list[Rollable]:
        found = []
        for held in self.holdings("discipline"):
            row = self.catalog.disciplines[str(held.row.pk)]
            power = self.rules.discipline(self._numbers, row.school, held.level, Expression.parse(row.cost))
            found.append(
                _usable(
                    holding_key(row.kind, row.pk), row.name, self.rules.level_name(held.level), power, row.description
                )
            )
        return found

    @cached_property
    def spells(self) -> list[Rollable]:
        return [
            _usable(f"spell:{name}", name, f"power {strength}", power)
            for name, strength in sorted(self.character.spells.items())
            if (power := self.rules.spell(self._numbers, strength))
        ]

    @property
    def powers(self) -> list[Rollable]:
        return [*self.disciplines, *self.spells]

    @property
    def weapons(self) -> list[tuple[Weapon, int, Rollable | None]]:
        """Each with how many there are, and the skill that it is used with."""
        rows = ((self.catalog.weapons[str(held.row.pk)], held.level) for held in self.holdings("weapon"))
        return [(row, count, self.rollable(holding_key("skill", row.skill_id))) for row, count in rows]

    @property
    def arms(self) -> list[tuple[Weapon, int, Rollable | None]]:
        """What they can attack with: their weapons, and then fists and feet."""
        carried = self.weapons
        bare = (row for row in self.catalog.weapons.values() if row.unarmed and not row.retired)
        return carried + [
            (row, 0, self.rollable(holding_key("skill", row.skill_id)))
            for row in bare
            if all(row != held for held, _, _ in carried)
        ]

    @property
    def gear(self) -> list[tuple[str, int]]:
        return sorted(self.character.gear.items(), key=lambda item: item[0].casefold())

    @cached_property
    def values(self) -> Sheet:
        edges = []
        for held in self.edges:
            row = self.catalog.edges[str(held.row.pk)]
            edges.append(Edge(row.name, held.level, held.subject, row.fear_modifier, row.phobia))
        return replace(self._numbers, edges=tuple(edges))

    @cached_property
    def _numbers(self) -> Sheet:
        # Without edges, so that drawing a card reads no catalog.
        return Sheet(self.character.stats, self.character.pools, discipline_levels=self.character.discipline_levels)

    @cached_property
    def build(self) -> Build:
        picks = (
            Pick(self.catalog.options[str(held.row.pk)], held.level, held.subject)
            for kind in LEARNABLE
            for held in self.holdings(kind)
        )
        return Build(self.character.stats, self.character.pools, tuple(picks))

    @property
    def derived(self) -> Sequence[tuple[str, str]]:
        return self.rules.derived(self.character.stats)

    @property
    def phobias(self) -> list[Edge]:
        return [edge for edge in self.values.edges if edge.phobia]

    @property
    def conditions(self) -> tuple[str, ...]:
        words = (*self.rules.conditions(self._numbers), *self.character.conditions)
        return tuple(word for word in words if word != self.character.fate)

    @cached_property
    def pools(self) -> list[PoolValue]:
        character = self.character
        return [
            PoolValue(
                pool,
                character.pools[key],
                self.rules.maximum(key, character.stats),
                self.rules.pool_note(key, self._numbers),
            )
            for key, pool in self.rules.pools.items()
        ]

    @property
    def gauges(self) -> list[PoolValue]:
        return [value for value in self.pools if value.maximum is not None]

    @property
    def counters(self) -> list[PoolValue]:
        return [value for value in self.pools if value.maximum is None]

    @property
    def stats(self) -> list[Rollable]:
        return [
            Rollable(f"stat:{stat.key}", stat.name, Target.of(self.character.stats[stat.key], stat.key), stat.key)
            for stat in self.rules.stats
        ]

    @cached_property
    def skills(self) -> list[Rollable]:
        """Trained skills, best first, and then those that can be tried untrained."""
        levels: dict[str, dict[str, int | None]] = {}
        for held in self.holdings("skill"):
            levels.setdefault(str(held.row.pk), {})[held.subject] = held.level
        rated = (
            self._rate(skill, subject, level)
            for pk, skill in self.catalog.skills.items()
            for subject, level in levels.get(pk, {"": None}).items()
        )
        return sorted(filter(None, rated), key=lambda skill: (0, -skill.target.total) if skill.trained else (1, 0))

    def _rate(self, skill: Skill, subject: str, level: int | None) -> Rollable | None:
        if level is None and skill.free and not skill.retired:
            level = 0
        if level is None and (skill.retired or not skill.untrained):
            return None
        if not (rating := self.rules.rate_skill([self.character.stats[stat] for stat in skill.stats], level)):
            return None
        key = holding_key("skill", skill.pk, subject)
        return Rollable(key, titled(skill, subject), rating.target, rating.rank, level is not None, skill.description)

    def rollable(self, key: str) -> Rollable | None:
        """None where the character cannot try it. A skill named without a subject uses their best."""
        kind, name, subject = split_key(key)
        if kind == "pool" and name in self.rules.pools and (pool := self.rules.pools[name]).rollable:
            return Rollable(key, pool.current, Target.of(self.character.pools[name], pool.label))
        if kind in ("discipline", "spell"):
            return next((power for power in self.powers if power.key == key), None)
        if kind != "skill" or name not in self.catalog.skills:
            return next((stat for stat in self.stats if stat.key == key), None)
        held = [
            held
            for held in self.holdings("skill")
            if str(held.row.pk) == name and (not subject or same_subject(held.subject, subject))
        ]
        if best := max(held, key=lambda held: held.level, default=None):
            return self._rate(self.catalog.skills[name], best.subject, best.level)
        return self._rate(self.catalog.skills[name], subject, None)


def _usable(key: str, name: str, rank: str, power: Power, description: str = "") -> Rollable:
    return Rollable(key, name, power.target, rank, description=description, cost=power.cost, obstacle=power.obstacle)


def sheets_of(characters: Iterable[Character], catalog: Catalog) -> list[CharacterSheet]:
    characters = list(characters)
    for character in characters:
        character.company = characters
    rules = catalog.campaign.rules
    return [CharacterSheet(character, rules, catalog) for character in characters]


def sheet_of(character: Character, campaign: Campaign) -> CharacterSheet:
    return CharacterSheet(character, campaign.rules, Catalog(campaign))
