"""The values in an archive's records. Checking one also gives each id in it a new one.

New ids let an archive be imported beside its original, and keep it from naming anything of another campaign's.
"""

import hashlib
import secrets
from datetime import datetime
from typing import Annotated, Any, NotRequired
from uuid import UUID

from pydantic import AfterValidator, ConfigDict, Field, ValidationInfo, with_config
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from catalog.models import HOLDABLE
from characters.models import split_key

closed, unclosed = with_config(ConfigDict(extra="forbid")), with_config(ConfigDict(extra="allow"))


class NewIds:
    def __init__(self) -> None:
        self.shared: dict[str, str] = {}  # the ids of catalog rows that this site has already
        self._salt = secrets.token_bytes(16)

    def of(self, old: str) -> str:
        new = str(UUID(bytes=hashlib.blake2b(UUID(old).bytes, key=self._salt, digest_size=16).digest(), version=4))
        return self.shared.get(new, new)


def _id(old: str, info: ValidationInfo) -> str:
    assert isinstance(info.context, NewIds)
    return info.context.of(old)


def _key(key: str, info: ValidationInfo) -> str:
    kind, row, subject = split_key(key)
    return f"{kind}:{_id(row, info)}:{subject}" if kind in HOLDABLE else key


def _time(text: str) -> str:
    if datetime.fromisoformat(text).utcoffset() is None:
        raise ValueError("a time needs its offset from UTC")
    return text


Id = Annotated[str, AfterValidator(_id)]
IdOrNothing = Annotated[str, AfterValidator(lambda old, info: old and _id(old, info))]
Key = Annotated[str, AfterValidator(_key)]  # a ledger key, which may name a catalog row
Time = Annotated[str, AfterValidator(_time)]
Number = Annotated[int, Field(ge=-(10**9), le=10**9)]
Scalar = bool | Number | str | None


@closed
class Term(TypedDict):
    value: Number
    label: str
    modifier: bool


@closed
class Options(TypedDict, total=False):
    general: bool
    required_margin: Number
    advantage: bool
    disadvantage: bool
    criticals: bool


@closed
class Grade(TypedDict):
    key: str
    label: str
    meaning: str
    success: bool
    tone: str


@closed
class Fear(TypedDict, total=False):
    level: Number
    creatures: Number
    party: Number
    phobia: str
    mind_blasting: bool


@closed
class Harm(TypedDict):
    blow: Id
    victim: Id
    foe: bool
    rank: Number | None
    against: "Roll | None"


@closed
class Roll(TypedDict):
    """See sessions.results."""

    entry: Id
    character: Id | None
    name: str
    what: str
    typed: bool
    luck: bool
    veiled: bool
    seat: Id | None
    fear: Fear | None
    harm: Harm | None
    topic: Id | None
    terms: Annotated[list[Term], Field(min_length=1)]
    options: Options
    dice: list[Number]
    kept: Number
    grade: Grade
    sides: Number
    account: str
    raised: Number
    enough: bool
    critical: bool
    losses: dict[str, Number]
    loss_dice: str
    reaction: str
    verdict: str
    learnt: list[Id]
    moved: dict[str, Annotated[list[Scalar], Field(min_length=2, max_length=2)]]


@closed
class Terms(Options, Fear, total=False):
    against: Roll
    poison: bool


@unclosed
class EntryData(TypedDict, total=False):
    roll: Roll
    details: list[str]
    cm_details: list[str]
    who: str
    what: list[Annotated[list[str], Field(min_length=2, max_length=2)]]
    present: list[Id]
    shared: Id
    rounds: Number
    fell: bool


@closed
class Place(TypedDict):
    id: Id
    initiative: Number
    agility: Number


@closed
class Amounts(TypedDict):
    stamina: Number
    wounds: NotRequired[Number]
    words: str
    entry: Id


@closed
class Power(TypedDict):
    name: str
    score: Number
    least: Annotated[int, Field(ge=0, le=4)]


@closed
class Figures(TypedDict):
    name: str
    stats: dict[str, Number]
    attack: Number | None
    multiplier: str
    unhurt: bool
    attacks: Number | None
    strike_rank: Number | None
    boxes: Number | None
    fear: Number | None
    powers: list[Power]


# What a change's before and after are, by its kind and field, where that is more than a plain value.
CHANGED: dict[tuple[str, str], Any] = {
    ("character", "party"): Id,
    ("character", "owner"): Id,
    ("party", "session"): Id,
    ("seat", "result"): Roll,
    ("fight", "order"): list[Place],
    ("fight", "turn"): Id,
    ("fight", "shown"): Id,
    ("blow", "amounts"): Amounts,
}
