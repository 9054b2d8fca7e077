"""Replay the ledger, and compare it with the tables."""

from collections import defaultdict
from typing import Any
from uuid import UUID

from django.db import transaction

from campaigns.ledger.gateway import lock
from campaigns.ledger.trackers import TRACKERS
from campaigns.models import Change


def disagreements(campaign_id: UUID) -> list[str]:
    """Every place where the ledger contradicts itself or the current values."""
    problems = []
    replayed: dict[UUID, dict[str, Any]] = defaultdict(dict)
    with transaction.atomic():
        lock(campaign_id)
        changes = Change.objects.filter(entry__campaign_id=campaign_id).order_by("entry_id", "id")
        for pk, name, field, before, after in changes.values_list(
            "subject", "name", "field", "before", "after"
        ).iterator():
            if (held := replayed[pk].get(field)) != before:
                problems.append(f"{name}: {field} was changed from {before!r}, but the ledger had {held!r}")
            replayed[pk][field] = after
        for tracker in TRACKERS.values():
            for subject in tracker.subjects(campaign_id):
                stored, expected = tracker.state(subject), replayed.pop(subject.pk, {})
                problems += [
                    f"{subject}: {field} is {stored.get(field)!r}, but the ledger gives {expected.get(field)!r}"
                    for field in {**stored, **expected}
                    if stored.get(field) != expected.get(field)
                ]
    return problems + [f"{pk} is in the ledger but in no table" for pk in replayed]
