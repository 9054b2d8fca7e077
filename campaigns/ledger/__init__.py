"""The one gateway for changes to play data. See docs/architecture.md."""

from campaigns.ledger.gateway import Recording, Stale, lock, locked, merged, record
from campaigns.ledger.reversal import is_undone, redo, undo
from campaigns.ledger.trackers import AttributeTracker, Tracker, register
from campaigns.ledger.verify import disagreements

__all__ = [
    "AttributeTracker",
    "Recording",
    "Stale",
    "Tracker",
    "disagreements",
    "is_undone",
    "lock",
    "locked",
    "merged",
    "record",
    "redo",
    "register",
    "undo",
]
