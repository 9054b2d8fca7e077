"""Plays random actions and undos. After each, the ledger and the sheets must agree."""

import pytest
from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from campaigns import house, ledger
from campaigns.ledger.trackers import TRACKERS
from campaigns.models import Campaign
from campaigns.refusal import Refused
from characters import belongings, improving, pools, roster
from characters.sheets import sheet_of
from rules import editions
from rules.dice import Seeded
from rules.fear import Fear
from rules.sheet import Sheet
from sessions import answers, calls, nights, rest, revising, rolling
from sessions.fighting import attacks, blows, foes, turns
from sessions.models import Blow, Call, Foe, Seat, Session
from sessions.rolling import Throw
from tests.chillsite.test_archives import bring, take
from tests.table import Table, now

PICK = st.integers(0, 1000)
SEEN = set()


class Night(RuleBasedStateMachine):
    ruleset = "d20"

    def __init__(self):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.table = Table(self.ruleset)
        self.cm, self.party, self.rules = self.table.cm, self.table.party, self.table.campaign.rules
        self.topic = self.table.topic()
        self.cast = [self.table.ada, self.table.tom]

    def teardown(self):
        preview, _ = bring(take(self.cm))
        transaction.savepoint_rollback(self.savepoint)
        assert preview.problems == []

    def one(self, things, pick):
        things = list(things)
        return things[pick % len(things)] if things else None

    def state(self):
        return {
            (kind, subject.pk, field): value
            for kind, tracker in TRACKERS.items()
            for subject in tracker.subjects(self.table.campaign.pk)
            for field, value in tracker.state(subject).items()
            if value is not None
        }

    def act(self, action, **arguments):
        """A refusal changes nothing. Otherwise, undoing at once puts all back, and redoing restores it."""
        before, last = self.state(), self.table.campaign.entries.latest("pk").pk
        try:
            action(by=self.cm, **arguments)
        except Refused:
            assert self.state() == before
            assert self.table.campaign.entries.latest("pk").pk == last
            return
        SEEN.add(action.__name__)
        after, entries = self.state(), list(self.table.campaign.entries.filter(pk__gt=last, root=None).order_by("pk"))
        if entries:
            for entry in reversed(entries):
                self.table.undo(entry)
            assert {
                key: value for key, value in self.state().items() if key[1] in {pk for _, pk, _ in before}
            } == before
            for entry in entries:
                self.table.redo(entry)
            assert self.state() == after

    @rule(pick=PICK, both=st.booleans(), amount=st.sampled_from([-99, -7, -1, 1, 3]))
    def award(self, pick, both, amount):
        to = self.cast if both else [self.one(self.cast, pick // 7)]
        self.act(pools.award, to=to, amounts={self.one(self.rules.pools, pick): amount})

    @rule(pick=PICK, luck=st.booleans())
    def roll(self, pick, luck):
        throw = Throw(luck=luck, source=Seeded(pick))
        self.act(rolling.roll, character=self.one(self.cast, pick), what="stat:STR", throw=throw)

    @rule(kind=st.sampled_from(["fear", "fear", "check", "contest"]), secret=st.booleans())
    def call(self, kind, secret):
        plans = {
            "fear": calls.fear(self.party, self.cast, Fear(6, mind_blasting=True), secret=secret),
            "check": calls.check(self.party, self.cast, "stat:WPR", secret=secret, topic=self.topic),
            "contest": calls.contest(self.party, *(calls.Side(c, "stat:STR") for c in self.cast), secret=secret),
        }
        self.act(calls.make, plan=plans[kind])

    @precondition(lambda self: Seat.objects.exists())
    @rule(pick=PICK, critical=st.booleans())
    def answer(self, pick, critical):
        seat = self.one(Seat.objects.order_by("call__created_at", "position"), pick)
        self.act(answers.answer, seat=seat, throw=Throw((1,) * critical, source=Seeded(pick)))

    @precondition(lambda self: Call.objects.exists())
    @rule(pick=PICK)
    def finish_call(self, pick):
        call = self.one(Call.objects.order_by("created_at"), pick)
        self.act(answers.roll_the_rest, call=call, source=Seeded(pick))
        self.act(self.one([answers.apply_held, answers.apply_held, calls.cancel], pick // 3), call=call)

    @rule(pick=PICK)
    def revise(self, pick):
        if entry := self.one(self.table.campaign.entries.filter(data__has_key="roll").order_by("pk"), pick):
            self.act(revising.overrule, entry=entry, source=Seeded(pick))
            self.act(revising.raise_grade, entry=entry, points=1 + pick % 2, source=Seeded(pick))

    @rule(pick=PICK, value=st.integers(1, 20))
    def edit(self, pick, value):
        character = self.one(self.cast, pick)
        limits = [f"stat:{pool.limit}" for pool in self.rules.pools.values() if pool.full]
        field = self.one([*limits, self.table.key("skill", "Law")], pick // 2)
        seen = TRACKERS["character"].state(now(character))
        self.act(roster.edit, character=character, seen=seen, values=seen | {field: value})

    @rule(pick=PICK)
    def improve(self, pick):
        character = self.one(self.cast, pick)
        self.act(pools.award, to=[character], amounts={"insight": 5})
        offer = self.one(improving.offers(sheet_of(now(character), Campaign.objects.get()))[:24], pick)
        self.act(improving.buy, character=character, key=offer.key, level=offer.level)
        self.act(belongings.carry, character=character, key="gear:Rope", amount=pick % 3 - 1)

    @rule(pick=PICK)
    def fight(self, pick):
        dice, there = Seeded(pick), {"party": self.party}
        self.act(foes.place, **there, creature=self.table.row("creature", "Vampire"), count=1, rolled=True, dice=dice)
        foe = self.one(Foe.objects.filter(present=True), pick)
        self.act(self.one([turns.start, turns.next_turn], pick), **there, dice=dice)
        attack = attacks.Attack(foe, self.one(self.cast, pick // 2), None, dodge=pick % 3 == 0)
        self.act(attacks.strike, attack=attack, throw=Throw(source=dice))
        if blow := Blow.objects.filter(waiting=True).first():
            self.act(blows.settle, blow=blow, amounts=blow.amounts)

    @rule(pick=PICK)
    def run_the_night(self, pick):
        session = Session.objects.filter(ended_at=None).exclude(started_at=None).first()
        changed = Campaign.objects.get().house_rules
        actions = [
            lambda: self.act(nights.end, session=session) if session else self.act(nights.start, party=self.party),
            lambda: self.act(rest.sleep, party=self.party, hours=2),
            lambda: self.act(rest.rest, party=self.party, days=1),
            lambda: self.act(roster.mark, character=self.cast[0], here=not now(self.cast[0]).here),
            lambda: self.act(house.change, seen=changed, values={"sleep_willpower": pick % 4}),
        ]
        self.one(actions, pick)()

    @rule(pick=PICK)
    def undo_or_redo(self, pick):
        entry = self.one(self.table.campaign.entries.filter(root=None).order_by("-pk"), pick)
        self.act(ledger.redo if ledger.is_undone(entry) else ledger.undo, entry=entry)

    @invariant()
    def the_ledger_and_the_sheets_agree(self):
        assert ledger.disagreements(self.table.campaign.pk) == []
        for character in map(now, self.cast):
            for key in self.rules.pools:
                assert 0 <= character.pools[key] <= (self.rules.maximum(key, character.stats) or pools.MOST)
            assert character.lost or not self.rules.is_lost(Sheet(character.stats, character.pools))


@pytest.mark.parametrize("ruleset", dict(editions.choices()))
def test_random_nights(db, ruleset, monkeypatch):
    monkeypatch.setattr(Night, "ruleset", ruleset)
    SEEN.clear()
    options = settings(max_examples=10, stateful_step_count=25, deadline=None, derandomize=True, database=None)
    run_state_machine_as_test(Night, settings=options)
    assert {"award", "roll", "make", "answer", "edit", "undo"} <= SEEN
