from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from chillsite import assets, database, demo, server
from chillsite.folders import temporary_folder
from chillsite.management.serving import ServingCommand
from rules import editions


class Command(ServingCommand):
    help = "Run a campaign in mid-session, on a throw-away database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--ruleset", choices=dict(editions.choices()), default=editions.DEFAULT)

    def handle(self, *args: Any, port: int, lan: bool, ruleset: str, **options: Any) -> None:
        with self.bind(port, lan) as bound, temporary_folder() as folder, database.opened(folder) as cluster:
            # Cookies ignore the port, so shared names would sign the real site out.
            settings.SESSION_COOKIE_NAME = f"chill_demo_{self.port}_session"
            settings.CSRF_COOKIE_NAME = f"chill_demo_{self.port}_csrf"
            assets.collect(folder)
            for_phones = next(iter(self.lan_origins), self.origin)
            lines = [
                f"{who}: {for_phones if who.startswith('Player') else self.origin}{path}"
                for who, path in demo.sign_in_links(demo.play(ruleset)).items()
            ]
            server.run(bound, cluster, lambda: self.announce(lines))
