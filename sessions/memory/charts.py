"""Line charts of a character's pools, laid out here and drawn as SVG by a template."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from campaigns.models import Change
from characters.models import Character
from rules.ruleset import Ruleset
from sessions.models import Session

LEFT, RIGHT, TOP, BOTTOM = 26, 226, 10, 120
LINE_HEIGHT = 12
MOST_TICKS = 8
THROUGH_A_SESSION = ("willpower", "stamina", "san", "wounds")
ACROSS_THE_CAMPAIGN = ("san", "luck", "psy", "insight")

Moment = dict[str, int]


@dataclass
class Series:
    key: str
    label: str
    values: list[int]
    points: str
    label_y: int


@dataclass(frozen=True)
class Chart:
    title: str
    top: int
    series: list[Series]
    ticks: list[tuple[int, str]]

    @property
    def words(self) -> str:
        """The same figures, for a screen reader."""
        return f"{self.title}. " + " ".join(
            f"{each.label}: {', '.join(map(str, each.values))}." for each in self.series
        )


def _chart(title: str, rules: Ruleset, moments: list[Moment], labels: Sequence[str]) -> Chart:
    top = max(1, *(value for moment in moments for value in moment.values()))
    xs = [LEFT + (RIGHT - LEFT) * n // max(1, len(moments) - 1) for n in range(len(moments))]
    series = []
    for key in moments[0]:
        values = [moment[key] for moment in moments]
        ys = [BOTTOM - (BOTTOM - TOP) * value // top for value in values]
        series.append(
            Series(
                key, rules.pools[key].label, values, " ".join(f"{x},{y}" for x, y in zip(xs, ys, strict=True)), ys[-1]
            )
        )
    floor = 0
    for each in sorted(series, key=lambda each: each.label_y):  # push apart the labels of lines that end together
        floor = each.label_y = max(each.label_y, floor + LINE_HEIGHT)
    ticks = [(x, label) for x, label in zip(xs, labels, strict=True) if label]
    return Chart(title, top, series, ticks[:: -(-len(ticks) // MOST_TICKS)])


def _history(
    characters: Sequence[Character], keys: Sequence[str]
) -> dict[UUID, list[tuple[int, UUID | None, str, int]]]:
    """Each one's changes in order, as (entry, session, pool, new value)."""
    changes = Change.objects.filter(
        subject__in=[each.pk for each in characters], field__in=[f"pool:{key}" for key in keys]
    )
    history: dict[UUID, list[tuple[int, UUID | None, str, int]]] = {each.pk: [] for each in characters}
    for subject, entry, session, field, after in changes.values_list(
        "subject", "entry", "entry__session", "field", "after"
    ):
        history[subject].append((entry, session, field.removeprefix("pool:"), after or 0))
    return history


def through(session: Session, characters: Sequence[Character], rules: Ruleset) -> list[Chart]:
    """One point for each change to that character, so that nobody else's leaves a gap."""
    keys, charts = [key for key in THROUGH_A_SESSION if key in rules.pools], []
    history = _history(characters, keys)
    for character in characters:
        now: Moment = {}
        moments: dict[int, Moment] = {}
        for entry, during, key, value in history[character.pk]:
            if during == session.pk and not moments:
                moments[0] = dict(now)
            now[key] = value
            if during == session.pk:
                moments[entry] = dict(now)
        if len(whole := [{key: m[key] for key in keys} for m in moments.values() if len(m) == len(keys)]) > 1:
            charts.append(_chart(character.name, rules, whole, ["start", *[""] * (len(whole) - 2), "end"]))
    return charts


def across(sessions: Sequence[Session], characters: Sequence[Character], rules: Ruleset) -> list[Chart]:
    """From the character's start, through each session that changed them, to now."""
    keys, charts = [key for key in ACROSS_THE_CAMPAIGN if key in rules.pools], []
    numbers, history = {session.pk: session.number for session in sessions}, _history(characters, keys)
    for character in characters:
        now: Moment = {}
        moments: dict[object, Moment] = {}
        for _, during, key, value in history[character.pk]:
            now[key] = value
            if len(now) == len(keys):
                moments.setdefault("start", dict(now))
                if during in numbers:
                    moments[during] = dict(now)
        moments["now"] = now
        labels = [str(numbers.get(at, at)) for at in moments]  # type: ignore[call-overload]
        charts.append(_chart(character.name, rules, [{key: m[key] for key in keys} for m in moments.values()], labels))
    return charts
