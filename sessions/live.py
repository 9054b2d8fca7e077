"""The live parts of the table and the sheet. A page's first load and its stream draw the same ones."""

from collections.abc import Collection, Iterable
from typing import Any
from uuid import UUID

from django.template.loader import render_to_string

from campaigns import joining
from campaigns.live.painting import Job, Picture
from campaigns.models import Audience, Entry, Member
from characters import papers
from characters.access import may_see
from characters.drafts import open_drafts
from characters.models import Wish
from characters.sheets import CharacterSheet
from rules.fear import REACTIONS
from sessions.log import reading
from sessions.log.lines import line
from sessions.log.reading import Viewer
from sessions.scene import Scene

TABLE, SHEET = "table", "sheet"
# Changes to these leave the skills, the edges and the party list as they were.
PASSING = ("pool:", "reaction", "here", "state", "result")
MOVES = ("owner", "party", "active", "hidden", "fate")


def _draw(job: Job, template: str, **context: Any) -> str:
    scene = scene_of(job)
    return render_to_string(f"{template}.html", {"campaign": scene.campaign, "rules": scene.rules, **context})


def scene_of(job: Job) -> Scene:
    return job.once("scene", lambda: Scene(job.campaign))


def _news(job: Job) -> list[Entry]:
    return job.once("news", lambda: list(reading.actions(job.campaign, reading.CM).filter(pk__in=job.news.entries)))


def _fields(entries: Iterable[Entry]) -> set[str]:
    return {change.field for entry in entries for change in entry.changes.all()}


def _fighting(job: Job) -> bool:
    changes = [change for entry in _news(job) for change in entry.changes.all()]
    return any(
        change.kind in ("foe", "fight", "blow") or change.field in (*MOVES, "here", "name") for change in changes
    )


def _turns(job: Job, party_id: UUID, mine: Collection[UUID]) -> str:
    board = scene_of(job).board(party_id)
    order = board.public_order() if board.fight else []
    current = any(turn.current and UUID(turn.id) in mine for turn in order)
    return _draw(job, "sessions/sheet/turns", order=order, round=board.fight and board.fight.round, mine=current)


def _log(job: Job, viewer: Viewer, party_id: UUID, *, whole: bool) -> list[str]:
    rules = scene_of(job).rules
    if whole:
        entries = reading.actions(job.campaign, viewer).filter(reading.of_party(party_id))[: reading.PAGE]
        return [_draw(job, "sessions/log/list", lines=[line(e, viewer, rules) for e in entries], cm=viewer.cm)]
    news = [entry for entry in reversed(_news(job)) if entry.party in (party_id, None) and viewer.may_read(entry)]
    return [_draw(job, "sessions/log/line", line=line(entry, viewer, rules), cm=viewer.cm) for entry in news]


def paint_table(job: Job, member: Member, party_id: UUID, new: bool) -> Picture | None:
    return job.once((TABLE, party_id, new), lambda: table(job, party_id, new=new)) if member.is_cm else None


def table(job: Job, party_id: UUID, *, new: bool) -> Picture:
    scene, whole = scene_of(job), new or job.news.everything
    party = scene.parties[party_id]
    parts = {
        "cards": _draw(
            job, "sessions/table/cards", party=party, sheets=scene.party_sheets(party_id), reactions=REACTIONS
        ),
        "calls": _draw(job, "sessions/table/calls", calls=scene.open_calls(party_id)),
    }
    if whole or "session" in _fields(_news(job)):
        parts["status"] = _draw(job, "sessions/table/status", party=party, session=scene.session(party_id))
    if whole or _fighting(job):
        for part in ("foes", "turns"):
            parts[part] = _draw(job, f"sessions/table/{part}", party=party, board=scene.board(party_id))
    if whole:
        parts["door"] = _draw(job, "campaigns/door", knocks=joining.waiting(job.campaign))
    if whole or job.news.subjects or not _fields(_news(job)).isdisjoint(("waiting", "active")):
        wishes = Wish.objects.filter(waiting=True, character__party=party, character__active=True)
        waiting = {
            "wishes": wishes.select_related("character"),
            "drafts": open_drafts(job.campaign).filter(party=party),
        }
        parts["requests"] = _draw(job, "sessions/table/requests", **waiting)
    return Picture(parts, _log(job, reading.CM, party_id, whole=new))


def paint_sheet(job: Job, member: Member, character_id: UUID, new: bool) -> Picture | None:
    found = scene_of(job).sheets.get(character_id)
    if not found or not may_see(member, found.character):
        return None
    return job.once((SHEET, character_id, new), lambda: sheet(job, character_id, new=new))


def sheet(job: Job, character_id: UUID, *, new: bool) -> Picture:
    """The page as the character's player sees it, whoever is looking."""
    scene = scene_of(job)
    found: CharacterSheet = scene.sheets[character_id]
    character, mine = found.character, scene.played_with(found.character)
    viewer = reading.CM if character.hidden else Viewer.playing(mine)
    news = [entry for entry in _news(job) if viewer.may_read(entry)]
    # Someone who joins, leaves or is hidden changes the party's list, and what a new owner may read.
    moves = [entry for entry in _news(job) if entry.audience != Audience.CM and _fields([entry]).intersection(MOVES)]
    moved = any(not viewer.characters.isdisjoint(entry.subjects) for entry in moves)
    whole = new or job.news.everything or bool(moves) or character_id in job.news.subjects
    # Turns are the CM's entries, so this is drawn for any of them. The stream drops it if it has not changed.
    parts = {"turns": _turns(job, character.party_id, {each.pk for each in mine})} if whole or _fighting(job) else {}
    if not (whole or news):
        return Picture(parts)
    context = {"sheet": found, "character": character}
    parts |= {
        "vitals": _draw(job, "characters/sheet/vitals", **context),
        "art": _draw(job, "characters/sheet/art", **context),
        "prompts": _draw(job, "sessions/sheet/prompts", places=scene.prompts(mine), several=len(mine) > 1),
    }
    if whole or not all(field.startswith(PASSING) for field in _fields(news)):
        fellows = [
            other.character.name
            for other in scene.party_sheets(character.party_id)
            if other is not found and not other.character.hidden
        ]
        context |= {
            "fellows": fellows,
            "party": scene.parties[character.party_id],
            "portrait": papers.portrait_id(character),
        }
        context |= {**papers.notes_of(character, cm=False), "weapons": scene.catalog.weapons.values()}
        parts["clues"] = _draw(job, "sessions/sheet/clues", character=character, clues=scene.clues(character_id))
        for part in ("heading", "stats", "skills", "gear", "about"):
            parts[part] = _draw(job, f"characters/sheet/{part}", **context)
    return Picture(parts, _log(job, viewer, character.party_id, whole=new or moved))
