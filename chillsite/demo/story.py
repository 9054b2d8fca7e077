"""The demo campaign's story."""

from datetime import UTC, datetime

FIRST_NIGHT = datetime(1989, 8, 12, 21, tzinfo=UTC)
# (title, what they saw, write-up)
EARLIER = (
    ("The letter from SAVE", "A face looks up from the bath", "Six strangers answered the same letter."),
    ("The water board", "Every tap in the house runs black", "The plans show a village that *no map* does."),
)
REGISTER = (
    "The last burial was in 1938, a week before the valley was flooded.",
    "Forty-one graves were moved, and forty-two are listed.",
    "The one left behind is Eli Crane, the bell-ringer.",
    "Crane’s burial is dated two days before his death.",
)
LETTER = "> We have not moved them all. God forgive us, I could hear him ringing.\n\n*Unsigned, and never posted.*"
