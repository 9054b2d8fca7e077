import pytest

from campaigns import throttle
from tests.table import Browser, now, words


def statuses(times, send):
    return [send(n).status_code for n in range(times)]


def test_a_whole_table_joins_from_one_address_and_guessing_codes_or_links_is_stopped(table):
    for n in range(20):
        phone, url = Browser(), f"/join/{table.campaign.join_code}/"
        assert (phone.get(url).status_code, phone.post(url, {"name": f"Player {n}"}).status_code) == (200, 302)
    stranger = Browser(REMOTE_ADDR="2001:db8::1")
    assert set(statuses(240, lambda n: stranger.get(f"/{'join' if n % 2 else 'link'}/guess{n}/"))) == {404, 410}
    stopped = Browser(REMOTE_ADDR="2001:db8::2").get(url)
    assert (stopped.status_code, int(stopped["Retry-After"]) <= 60) == (429, True)
    assert "Wait" in words(stopped)
    assert Browser().get(url).status_code == 200


def test_guessing_one_password_leaves_others_at_the_address_able_to_sign_in(db):
    def guess(name):
        return Browser().post("/sign-in/", {"username": name, "password": "wrong"})

    assert statuses(16, lambda n: guess("ada" + " " * n)) == [200] * 15 + [429]
    assert statuses(45, lambda n: guess(f"name{n}")) == [200] * 44 + [429]


@pytest.mark.parametrize("limit", ["WRITES", "STREAMS"])
def test_one_members_flood_stops_only_that_member(table, limit):
    def act(member, character):
        if limit == "STREAMS":
            return Browser(member).get(table.url("sheet-stream", character))
        return Browser(member).tap(table.url("gear", character), name="Rope")

    for _ in range(getattr(throttle, limit).amount):
        throttle.count(getattr(throttle, limit), table.priya.pk)
    assert act(table.priya, table.ada).status_code == 429
    assert act(table.chris, table.tom).status_code < 300
    assert now(table.ada).gear == {}
