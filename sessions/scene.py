"""Everything that a campaign's live pages show, loaded once and only when asked for."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from campaigns.models import Campaign, Party
from catalog.tables import Catalog
from characters.models import Character
from characters.sheets import CharacterSheet, sheets_of
from sessions import attempts
from sessions.attempts import Attempt
from sessions.fighting.board import Board
from sessions.log.lines import moved_text
from sessions.memory.clues import known_to
from sessions.models import Call, Clue, Seat, Session
from sessions.results import Result

OPEN = (Seat.State.WAITING, Seat.State.HELD)
RESULTS_LINGER = timedelta(minutes=30)


@dataclass
class Place:
    """A seat, with its odds if it is waiting and its result if it is not."""

    seat: Seat
    attempt: Attempt | None
    result: Result | None
    effects: list[str]
    raises: list[tuple[int, str, str]]


@dataclass
class OpenCall:
    call: Call
    places: list[Place]

    @property
    def answered(self) -> int:
        return sum(bool(place.result) for place in self.places)

    @property
    def waiting(self) -> bool:
        return any(place.attempt for place in self.places)

    @property
    def held(self) -> bool:
        return any(place.seat.state == Seat.State.HELD for place in self.places)


class Scene:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign, self.rules = campaign, campaign.rules
        self.catalog = Catalog(campaign)
        self._boards: dict[UUID, Board] = {}

    @cached_property
    def parties(self) -> dict[UUID, Party]:
        return {party.pk: party for party in self.campaign.parties.all()}

    @cached_property
    def sheets(self) -> dict[UUID, CharacterSheet]:
        characters = self.campaign.characters.filter(active=True)
        return {sheet.character.pk: sheet for sheet in sheets_of(characters, self.catalog)}

    def party_sheets(self, party_id: UUID) -> list[CharacterSheet]:
        """Those with a card on the table, hidden NPCs last."""
        sheets = (s for s in self.sheets.values() if s.character.party_id == party_id and s.character.at_table)
        return sorted(sheets, key=lambda sheet: sheet.character.hidden)

    def board(self, party_id: UUID) -> Board:
        if party_id not in self._boards:
            self._boards[party_id] = Board(self.rules, party_id, [s.character for s in self.party_sheets(party_id)])
        return self._boards[party_id]

    @cached_property
    def _clues(self) -> list[Clue]:
        return list(known_to(self.sheets))

    def clues(self, character_id: UUID) -> list[Clue]:
        return [clue for clue in self._clues if clue.character_id == character_id]

    def played_with(self, character: Character) -> list[Character]:
        """The character, and the others that its player has."""
        others = (sheet.character for sheet in self.sheets.values())
        return [
            other for other in others if other == character or (other.owner_id and other.owner_id == character.owner_id)
        ]

    def session(self, party_id: UUID) -> Session | None:
        return Session.objects.get(pk=pk) if (pk := self.parties[party_id].session) else None

    @cached_property
    def _seats(self) -> list[Seat]:
        """Those of open calls, and of calls that were answered lately."""
        seats = Seat.objects.filter(campaign=self.campaign).exclude(character__active=False)
        current = seats.filter(Q(state__in=OPEN) | Q(updated_at__gt=timezone.now() - RESULTS_LINGER))
        seats = seats.filter(call__in=current.values("call")).exclude(state="")
        return list(seats.select_related("call").order_by("call__created_at", "position"))

    def _place(self, seat: Seat) -> Place:
        if seat.state == Seat.State.WAITING:
            sheet = self.sheets.get(seat.character_id) if seat.character_id else None
            return Place(seat, attempts.of_seat(self.rules, seat, sheet), None, [], [])
        result = Result(**seat.result) if seat.result else None
        return Place(seat, None, result, *(self.effects(result), result.raises(self.rules)) if result else ([], []))

    def effects(self, result: Result) -> list[str]:
        """What the roll did to the sheet, or will do once it is applied."""
        labels = {f"pool:{key}": pool.label for key, pool in self.rules.pools.items()}
        if result.learnt:
            return [
                str(clue.fact) for clue in reversed(self.clues(UUID(result.character))) if str(clue.pk) in result.learnt
            ]
        if not result.moved:
            return [f"−{self.rules.pools[pool].amount(loss)}" for pool, loss in result.losses.items() if loss]
        return [moved_text(key, labels.get(key, ""), *move) for key, move in result.moved.items() if key != "reaction"]

    def open_calls(self, party_id: UUID) -> list[OpenCall]:
        open_calls = dict.fromkeys(s.call for s in self._seats if s.state in OPEN and s.call.party_id == party_id)
        return [OpenCall(call, [self._place(s) for s in self._seats if s.call == call]) for call in open_calls]

    def prompts(self, characters: list[Character]) -> list[Place]:
        """What a player is asked to roll, and what came of their last few answers."""
        playable = {character.pk for character in characters}
        seats = [seat for seat in self._seats if seat.character_id in playable and not seat.call.secret]
        lost = {character.pk for character in characters if character.read_only}
        waiting = [self._place(s) for s in seats if s.state == Seat.State.WAITING and s.character_id not in lost]
        answered = sorted((seat for seat in seats if seat.result), key=lambda seat: seat.updated_at)[-3:]
        return [place for place in waiting if place.attempt] + [self._place(seat) for seat in answered]
