"""Making, renaming and deleting campaigns and parties."""

import pgtrigger
from django.db import transaction

from campaigns import ledger
from campaigns.access import require_cm
from campaigns.live import notify
from campaigns.models import Campaign, Member, Party, User
from campaigns.models.ledger import APPEND_ONLY
from campaigns.refusal import Refused


@transaction.atomic
def create_campaign(*, user: User, name: str, party: str, ruleset: str) -> Member:
    campaign = Campaign.objects.create(name=name, ruleset=ruleset)
    Party.objects.create(campaign=campaign, name=party)
    return add_cm(campaign, user)


def add_cm(campaign: Campaign, user: User) -> Member:
    values = {"name": user.get_username(), "role": Member.Role.CM, "active": True}
    return Member.objects.update_or_create(campaign=campaign, user=user, defaults=values)[0]


def rename_campaign(*, by: Member, name: str) -> None:
    require_cm(by)
    with ledger.locked(by) as campaign:
        Campaign.objects.filter(pk=campaign.pk).update(name=name)
        notify.campaign(campaign.pk)


def name_party(*, by: Member, name: str, party: Party | None = None) -> Party:
    """Rename `party`, or add a new one."""
    require_cm(by)
    with ledger.locked(by) as campaign:
        party = campaign.parties.get(pk=party.pk) if party else Party(campaign=campaign)
        if campaign.parties.filter(name__iexact=name).exclude(pk=party.pk).exists():
            raise Refused(f"There is already a party named {name}. Choose another name.", field="name")
        party.name = name
        party.save()
        notify.campaign(campaign.pk)
    return party


def delete_campaign(*, by: Member, name: str) -> None:
    """The only code that may remove ledger entries."""
    require_cm(by)
    ledger_tables = (f"campaigns.{model}:{APPEND_ONLY}" for model in ("Entry", "Change"))
    with ledger.locked(by) as campaign, pgtrigger.ignore(*ledger_tables):
        if name != campaign.name:
            raise Refused(f"To delete the campaign, type its name exactly: {campaign.name}", field="name")
        notify.campaign(campaign.pk)
        campaign.delete()
