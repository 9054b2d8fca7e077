"""A real server with a campaign on it, and its database to look into."""

import json
import re

import psycopg

from tests.servers import Server, Visitor, chill

SEED = """
import json
from chillsite import database
database.prepare()
from tests.site import seed
print(json.dumps(seed({ruleset!r}, {players})))
"""


def seed(ruleset, players):
    """Runs in a process of its own. Without a number of players, it is the campaign in which all has happened."""
    from campaigns import joining, links
    from campaigns.models import Link, User
    from tests import played
    from tests.table import Table

    if players:
        table = Table(ruleset)
        for n in range(2, players):
            table.add(f"Envoy {n}", joining.join(table.campaign, f"Player {n}"))
    cm = table.cm if players else played.play(ruleset)

    def several(purpose, **who):
        return [links.issue(purpose, **who) for _ in range(8)]

    return {
        "CM": several(Link.Purpose.SIGN_IN, user=cm.user, destination=f"/c/{cm.campaign_id}/"),
        "Admin": several(Link.Purpose.SIGN_IN, user=User.objects.create_superuser("admin"), destination="/admin/"),
        **{n: several(Link.Purpose.PLAYER, member=each.owner) for n, each in enumerate(cm.campaign.characters.all())},
    }


class Site:
    """Its players go by number, from 0 for Ada."""

    def __init__(self, stack, *, ruleset="d20", players=0, **env):
        self.stack, self.env = stack, env
        seeded = chill("shell", "--command", SEED.format(ruleset=ruleset, players=players), **env)
        assert seeded.returncode == 0, seeded.stderr
        self.links = json.loads(seeded.stdout.splitlines()[-1])
        self.server = self.serve()

    def serve(self, port=0):
        return self.stack.enter_context(Server(port=port, **self.env))

    def link(self, who, origin=None):
        return (origin or self.server.origin) + self.links[str(who)].pop()

    def visit(self, who, origin=None):
        self.stack.callback((visitor := Visitor(self.link(who, origin))).close)
        return visitor

    def query(self, statement):
        if not (url := self.env.get("DATABASE_URL")):
            access = json.loads((self.env["CHILL_DATA"] / "postgres/access.json").read_text())
            url = f"postgresql://chill:{access['password']}@127.0.0.1:{access['port']}/chill"
        with psycopg.connect(url) as connection:
            return connection.execute(statement).fetchall()

    def pools(self, key):
        return [n for (n,) in self.query(f"SELECT pools['{key}'] FROM characters_character ORDER BY created_at")]

    def verifies(self):
        return "agree in 1 campaign" in chill("verify", **self.env).stdout


def award_address(cm):
    return cm.find(r'action="([^"]+/panel/award/)"')


def shown(html, pool):
    return [int(n) for n in re.findall(rf'<output data-pool="{pool}"[^>]*>(\d+)<', html)]
