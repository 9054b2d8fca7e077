"""Dumping the whole database with pg_dump."""

import os
import subprocess
from pathlib import Path
from typing import Any

import psycopg
from django.core.management import CommandError
from django.utils import timezone
from psycopg.conninfo import make_conninfo

from chillsite.folders import data_folder, make_data_folder
from chillsite.postgres import binaries


def dump(parameters: dict[str, Any], path: Path) -> None:
    with psycopg.connect(**parameters) as connection:
        # The same major version: an older pg_dump refuses the server, and a newer one's dump will not load into it.
        programs = binaries.find(connection.info.server_version // 10000)
    # The password goes by the environment, because other users can read a command line.
    address = make_conninfo(**{key: value for key, value in parameters.items() if key != "password"})
    draft = path.with_name(f"{path.name}.part")
    draft.touch(mode=0o600)
    ran = subprocess.run(
        [programs / "pg_dump", "--format=custom", "--no-owner", "--no-privileges", "--file", draft, address],
        env={**os.environ, "PGPASSWORD": parameters.get("password", "")},
        capture_output=True,
        text=True,
    )
    if ran.returncode:
        draft.unlink()
        raise CommandError(f"The backup failed, so nothing was changed: {' '.join(ran.stderr.split())}")
    draft.replace(path)


def dump_to_backups(parameters: dict[str, Any], occasion: str) -> Path:
    folder = make_data_folder(data_folder()) / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    path = folder / f"{occasion}-{timezone.now():%Y-%m-%d-%H%M%S}.dump"
    dump(parameters, path)
    return path
