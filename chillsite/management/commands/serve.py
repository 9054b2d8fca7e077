from typing import Any

from campaigns import links
from campaigns.models import Link
from chillsite import assets, database, server
from chillsite.folders import data_folder
from chillsite.management.serving import ServingCommand
from chillsite.models import Setting


class Command(ServingCommand):
    help = "Run the site."

    def handle(self, *args: Any, port: int, lan: bool, **options: Any) -> None:
        with self.bind(port, lan) as bound, database.opened() as cluster:
            assets.collect(data_folder())
            Setting.objects.update_or_create(name="port", defaults={"value": self.port})
            lines = []
            if not links.site_has_admin():
                lines.append(
                    f"Open this link to make your account: {self.origin}{links.issue(Link.Purpose.FIRST_ADMIN)}"
                )
            server.run(bound, cluster, lambda: self.announce(lines), daily=True)
