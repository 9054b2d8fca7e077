"""What `serve` and `demo` share."""

import socket
from argparse import ArgumentParser, ArgumentTypeError

import segno
from django.conf import settings

from campaigns import addresses
from chillsite import server
from chillsite.management.base import ChillCommand

DEFAULT_PORT = 8000


def port_number(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise ArgumentTypeError(f"use a number from 1 to 65535, not {text}")
    return int(text)


class ServingCommand(ChillCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=port_number, default=DEFAULT_PORT, help="default: %(default)s")
        parser.add_argument("--lan", action="store_true", help="let phones on the same network connect")

    def bind(self, port: int, lan: bool) -> socket.socket:
        bound = server.bind(port, lan=lan)
        settings.CHILL_LAN, self.port = lan, bound.getsockname()[1]
        self.origin = settings.CHILL_URL or f"http://127.0.0.1:{self.port}"
        found = addresses.lan_addresses() if lan and not settings.CHILL_URL else []
        self.lan_origins = [f"http://{address}:{self.port}" for address in found]
        return bound

    def announce(self, lines: list[str]) -> None:
        self.stdout.write(f"Chill is running at {self.origin}/ (Ctrl-C stops it)")
        for origin in self.lan_origins:
            self.stdout.write(f"On this network: {origin}/")
        if self.lan_origins and self.stdout.isatty():
            segno.make(f"{self.lan_origins[0]}/").terminal(compact=True)
        elif not self.lan_origins and not settings.CHILL_URL:
            why = "this machine is on no network" if settings.CHILL_LAN else "add --lan to let them"
            self.stdout.write(f"Phones cannot connect: {why}.")
        for line in lines:
            self.stdout.write(line)
        self.stdout.flush()
