"""Awards, losses and spending."""

from collections.abc import Mapping, Sequence

from campaigns import ledger
from campaigns.access import require_cm
from campaigns.models import Entry, Member
from campaigns.refusal import Refused
from characters.models import Character
from characters.wording import gains_and_losses, listed

AWARD = "award"
MOST = 9999
THE_PARTY = "The party"


def adjust(recording: ledger.Recording, character: Character, pool: str, amount: int) -> int:
    """Harm stops at 0 and recovery at the maximum. Returns the amount really applied."""
    before = character.pools[pool]
    after = max(0, min(before + amount, character.stats.get(recording.rules.pools[pool].limit, MOST)))
    recording.set(character, f"pool:{pool}", after)
    return int(after - before)


def spend(recording: ledger.Recording, character: Character, pool: str, amount: int, *, field: str = "") -> None:
    if (held := character.pools[pool]) < amount:
        words = recording.rules.pools[pool]
        raise Refused(f"This costs {words.amount(amount)}, and {character} has {held}. Go without it.", field=field)
    adjust(recording, character, pool, -amount)


def award(*, by: Member, to: Sequence[Character], amounts: Mapping[str, int], reason: str = "") -> Entry:
    """Give or take from several pools of several characters, as one action."""
    require_cm(by)
    amounts = {pool: amount for pool, amount in amounts.items() if amount}
    if not to:
        raise Refused("Who: tick at least one character.", field="who")
    if not amounts:
        raise Refused("Every amount is 0. Set at least one, above or below 0.")
    with ledger.record(by, AWARD, party=to[0].party_id, reason=reason) as recording:
        characters, pools = recording.fresh_all(to), recording.rules.pools
        for character in characters:
            applied = {pool: adjust(recording, character, pool, amount) for pool, amount in amounts.items()}
        if not recording.changes:
            pool, amount = next(iter(amounts.items()))
            raise Refused(f"{pools[pool].label} is already at {'0' if amount < 0 else 'its maximum'} for {listed(to)}.")
        several = len(characters) > 1
        who = named(characters)
        what = gains_and_losses(pools, amounts if several else applied, plural=several and who != THE_PARTY)
        recording.entry.summary = f"{who} {' '.join(map(' '.join, what))}"
        recording.entry.data = {"who": who, "what": what}
    return recording.entry


def named(characters: Sequence[Character]) -> str:
    if len(characters) > 1:
        party = Character.objects.filter(party_id=characters[0].party_id, active=True)
        if {character for character in party if character.in_party} == set(characters):
            return THE_PARTY
    return listed(characters)
