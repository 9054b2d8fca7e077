from uuid import uuid4

import pytest
from django.db import transaction

from campaigns import sql
from campaigns.models import Member
from characters.models import Character, active_characters


def test_a_compiled_query_gives_what_the_orm_does(table):
    def build(campaign_id, names):
        return (
            Member.objects.filter(campaign=campaign_id, name__in=names).exclude(name="100%").select_related("campaign")
        )

    for names in (["Priya"], ["Chris", "it's $1 %s", "Priya"], []):
        ours, theirs = sql.compiled(build)(table.campaign.pk, names), build(table.campaign.pk, names)
        assert [(m.pk, m.joined_at, m.campaign.house_rules) for m in ours] == [(m.pk, m.joined_at, {}) for m in theirs]
    with pytest.raises(TypeError, match="unchanged"):
        sql.compiled(lambda name, pk: Member.objects.filter(name__startswith=name, pk=pk))("P", uuid4())


def test_reading_once_shares_nothing_and_ends_at_a_write_or_a_rollback(table, django_assert_num_queries):
    def luck():
        return active_characters(table.campaign.pk)[0].pools["luck"]

    with sql.reading_once():
        active_characters(table.campaign.pk)[0].pools["luck"] = 99
        with django_assert_num_queries(0):
            assert luck() == 12
        with transaction.atomic():
            Character.objects.update(pools={"luck": 1})
            assert luck() == 1
            transaction.set_rollback(True)
        assert luck() == 12
