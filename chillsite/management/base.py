import sys
from pathlib import Path
from typing import IO, Any

from django.core.management import BaseCommand, CommandError


class ChillCommand(BaseCommand):
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {"--version", "--verbosity", "--settings", "--pythonpath", "--traceback"} | {
        "--no-color",
        "--force-color",
    }

    def run_from_argv(self, argv: list[str]) -> None:
        # Errors go up to the CLI, which prints one plain sentence.
        super().run_from_argv([*argv, "--traceback"])

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> Any:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.called_from_command_line = False
        return parser


def opened(path: Path) -> IO[bytes]:
    try:
        return sys.stdin.buffer if str(path) == "-" else path.open("rb")
    except OSError as error:
        raise CommandError(f"{path} cannot be read ({error.strerror}).") from None
