"""Dumping and loading a whole database with Postgres's own programs."""

import os
import subprocess
from pathlib import Path
from typing import Any

import psycopg
from django.core.management import CommandError
from psycopg import sql
from psycopg.conninfo import make_conninfo

from chillsite.postgres import binaries

Parameters = dict[str, Any]


def server_major(parameters: Parameters) -> int:
    with psycopg.connect(**parameters) as connection:
        return connection.info.server_version // 10000


def _run(parameters: Parameters, program: str, *args: str | Path, connect: bool = True) -> None:
    # The server's own major version: an older program refuses it, and a newer one writes what it cannot load.
    command: list[str | Path] = [binaries.find(server_major(parameters), program=program) / program, *args]
    if connect:
        command += ["--dbname", make_conninfo(**{key: value for key, value in parameters.items() if key != "password"})]
    # The password goes by the environment, because other users can read a command line.
    password = {"PGPASSWORD": parameters["password"]} if "password" in parameters else {}
    ran = subprocess.run(command, env=os.environ | password, capture_output=True, text=True, errors="replace")
    if ran.returncode:
        raise CommandError(f"Nothing was changed, because {program} failed: {' '.join(ran.stderr.split())}")


def dump(parameters: Parameters, path: Path) -> None:
    """One consistent moment, however busy the site is."""
    _run(parameters, "pg_dump", "--format=custom", "--no-owner", "--no-privileges", "--file", path)


def load(parameters: Parameters, path: Path, old_tables: list[str]) -> None:
    """In one transaction, so that a failure leaves the old tables as they were."""
    script = path.with_suffix(".sql")
    options = ("--clean", "--if-exists", "--no-owner", "--no-privileges")
    _run(parameters, "pg_restore", *options, "--file", script, path, connect=False)
    drops = [f"--command=DROP TABLE IF EXISTS {sql.Identifier(table).as_string()} CASCADE" for table in old_tables]
    _run(
        parameters,
        "psql",
        "--no-psqlrc",
        "--quiet",
        "--single-transaction",
        "--set=ON_ERROR_STOP=1",
        *drops,
        "--file",
        script,
    )
