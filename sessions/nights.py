"""Starting and ending a session."""

from collections.abc import Sequence

from django.utils import timezone

from campaigns import ledger
from campaigns.access import require_cm
from campaigns.models import Audience, Change, Entry, Member, Party
from campaigns.refusal import Refused
from characters.wording import listed
from sessions.models import Session

KIND = "session"


class SessionTracker(ledger.AttributeTracker[Session]):
    def __init__(self) -> None:
        super().__init__("session", Session, {"started_at": "the start of {}", "ended_at": "the end of {}"})

    def reverse(self, recording: ledger.Recording, subject: Session, changes: Sequence[Change]) -> None:
        super().reverse(recording, subject, changes)
        if subject.ended_at and not subject.started_at:
            raise Refused(f"{subject} has ended. Undo its end before its start.")


def start(*, by: Member, party: Party) -> Entry:
    require_cm(by)
    with ledger.record(by, KIND, party=party.pk, audience=Audience.PARTY) as recording:
        party = recording.fresh(party)
        if party.session:
            raise Refused("A session is already under way.")
        last = party.nights.first()
        if last and not last.started_at:  # its start was undone, so its number is free
            session = recording.fresh(last)
        else:
            number = last.number + 1 if last else 1
            session = recording.add(Session(campaign=recording.campaign, party=party, number=number))
        recording.set(session, "started_at", timezone.now())
        recording.set(party, "session", session.pk)
        recording.entry.session, recording.entry.summary = session.pk, f"{session} begins"
    return recording.entry


def end(*, by: Member, session: Session) -> Entry:
    require_cm(by)
    with ledger.record(by, KIND, party=session.party_id, audience=Audience.PARTY) as recording:
        session = recording.fresh(session)
        party = recording.fresh(session.party)
        if party.session != session.pk:
            raise Refused(f"{session} is not under way.")
        recording.set(session, "ended_at", timezone.now())
        recording.set(party, "session", None)
        present = [character for character in party.characters.filter(active=True) if character.in_party]
        recording.entry.summary = f"{session} ends"
        recording.entry.data = {
            "present": [str(character.pk) for character in present],
            "details": [f"With {listed(present)}"] if present else [],
        }
    return recording.entry
