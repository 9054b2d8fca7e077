from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from campaigns import links
from campaigns.models import Link, User
from chillsite import database
from chillsite.management.base import ChillCommand
from chillsite.management.serving import DEFAULT_PORT, port_number
from chillsite.models import Setting


class Command(ChillCommand):
    help = "Print a one-time link that sets a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user", nargs="?", help="default: the admin")
        parser.add_argument("--port", type=port_number, help="default: the port that Chill last served on")

    def handle(self, *args: Any, user: str | None, port: int | None, **options: Any) -> None:
        with database.opened():
            accounts = User.objects.filter(is_active=True).order_by("pk")
            account = accounts.filter(**{"username": user} if user else {"is_superuser": True}).first()
            if user and not account:
                known = ", ".join(map(str, accounts)) or "none yet"
                raise CommandError(f"There is no account named {user}; the accounts are: {known}.")
            path = links.issue(Link.Purpose.NEW_PASSWORD if account else Link.Purpose.FIRST_ADMIN, user=account)
            last = Setting.objects.filter(name="port").values_list("value", flat=True).first()
            self.stdout.write((settings.CHILL_URL or f"http://127.0.0.1:{port or last or DEFAULT_PORT}") + path)
