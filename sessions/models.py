from typing import Any

from django.db import models

from campaigns.models import Campaign, Identified, Party
from catalog.models import Creature, Skill
from characters.models import Character


class Session(Identified):
    """One night of one party."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="nights")
    party = models.ForeignKey(Party, models.CASCADE, related_name="nights")
    number = models.PositiveIntegerField()
    started_at = models.DateTimeField(null=True, help_text="Empty once its start is undone.")
    ended_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["party", "number"], name="one_session_a_number")]

    def __str__(self) -> str:
        return f"Session {self.number}"


class Call(Identified):
    """What the CM asked for. It never changes, and has the id of the entry that made it."""

    class Kind(models.TextChoices):
        CHECK = "check"
        FEAR = "fear", "Fear check"
        CONTEST = "contest"
        RESIST = "resist", "Against the Evil Way or a poison"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    party = models.ForeignKey(Party, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=16, choices=Kind.choices)
    title = models.TextField()
    story = models.TextField(blank=True)
    secret = models.BooleanField(default=False)
    veiled = models.BooleanField(default=False, help_text="Players see no modifier, target or odds.")
    terms = models.JSONField(default=dict, help_text="The fields of a rules Check or Fear, or the roll to resist.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title


class Seat(Identified):
    """One roll that a call asks for: a character's, or that of an opponent with a typed number."""

    class State(models.TextChoices):
        WAITING = "waiting"
        HELD = "held", "Rolled in secret, and not yet applied"
        DONE = "done"
        CANCELLED = "cancelled"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    call = models.ForeignKey(Call, models.CASCADE, related_name="seats")
    position = models.PositiveSmallIntegerField(default=0)
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    name = models.TextField()
    what = models.TextField(blank=True, help_text="The key of a skill, statistic or pool.")
    skill = models.ForeignKey(Skill, models.RESTRICT, null=True, related_name="seats")
    number = models.IntegerField(null=True)
    modifier = models.IntegerField(default=0)
    state = models.CharField(max_length=16, choices=State.choices, blank=True, help_text="Empty once undone.")
    result = models.JSONField(null=True)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["position"]
        indexes = [
            models.Index(fields=["campaign"], condition=models.Q(state__in=["waiting", "held"]), name="seat_open"),
            models.Index(fields=["campaign", "updated_at"], name="seat_recent"),
        ]

    def __str__(self) -> str:
        return self.name


class Note(Identified):
    """A CM's note. Its place in the log is the entry with the same id; its text stays editable."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    text = models.TextField()

    def __str__(self) -> str:
        return self.text


class Foe(Identified):
    """One creature in play, with its own figures, which later changes to the bestiary leave alone."""

    fixes_ruleset = True

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="foes")
    party = models.ForeignKey(Party, models.CASCADE, related_name="+")
    creature = models.ForeignKey(Creature, models.RESTRICT, related_name="foes")
    group = models.UUIDField(help_text="Shared by those that were placed together.")
    name = models.TextField()
    forms = models.JSONField()
    present = models.BooleanField(default=False)
    encounter = models.TextField(blank=True, help_text="While it waits off the table.")
    known_as = models.TextField(blank=True, help_text="Empty while it is hidden.")
    form = models.PositiveSmallIntegerField(default=0)
    stamina_lost = models.PositiveIntegerField(default=0)
    wounds = models.PositiveIntegerField(default=0)
    dead = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.name

    @property
    def hidden(self) -> bool:
        return not self.known_as

    @property
    def figures(self) -> Any:
        return self.forms[self.form]


class Fight(Identified):
    """A party's one fight, which has no round while there is none."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    party = models.OneToOneField(Party, models.CASCADE, related_name="+")
    round = models.PositiveIntegerField(null=True)
    order = models.JSONField(null=True)
    turn = models.TextField(blank=True)
    shown = models.TextField(blank=True, help_text="The last to have had the turn whom players can see.")

    def __str__(self) -> str:
        return "The fight"


class Blow(Identified):
    """Harm that waits for the CM. It has the id of the entry that first rolled it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    party = models.ForeignKey(Party, models.CASCADE, related_name="+")
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    foe = models.ForeignKey(Foe, models.CASCADE, null=True, related_name="+")
    amounts = models.JSONField(null=True)
    waiting = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"the harm to {self.victim}"

    @property
    def victim(self) -> Foe | Character | None:
        return self.foe or self.character
