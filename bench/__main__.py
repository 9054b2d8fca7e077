import argparse
import asyncio
import json
import os
import platform
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import django
import psutil

TARGETS = {
    "award_vs_floor": 6,
    "crowded_vs_quiet": 1.5,
    "kb_per_stream": 40,
    "old_vs_new_campaign": 1.3,
    "sheet_kb": 90,
    "sheet_scripts_kb": 40,
}
STREAMS, SEATS = 2000, 7


def say(doing: str) -> None:
    print(f"{doing}…", file=sys.stderr)


@contextmanager
def running(*args: str, **env: str) -> Iterator[tuple[int, psutil.Process]]:
    environment = {key: value for key, value in os.environ.items() if key != "CHILL_URL"} | env
    with subprocess.Popen([sys.executable, "-m", *args], env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            if not (port := re.search(r":(\d+)/", process.stdout.readline())):
                sys.exit(f"{args[0]} did not start.")
            yield int(port[1]), psutil.Process(process.pid)
        finally:
            process.kill()


def measure(*, quick: bool) -> dict[str, Any]:
    from django.db import connection

    from bench import measuring, seeding
    from chillsite import database, server
    from chillsite.folders import temporary_folder

    server.allow_many_connections()
    rounds = 100 if quick else 400
    with temporary_folder() as folder, database.opened(folder) as cluster:
        assert cluster
        say("Playing the campaigns")
        table, new, old = (seeding.played(entries) for entries in (0, 1000, 100_000))
        crowd = seeding.crowd(-(-STREAMS // SEATS))
        seats = [seat for each in crowd for seat in each.seats][:STREAMS]
        with connection.cursor() as cursor:  # as autovacuum would have, over the years
            cursor.execute("VACUUM ANALYZE")
            cursor.execute("CHECKPOINT")
        entries = [each.campaign.entries.count() for each in (new, old)]
        with (
            running("chillsite", "serve", "--port", "0", DATABASE_URL=cluster.url, CHILL_DATA=str(folder)) as (
                port,
                app,
            ),
            running("bench.floor", cluster.url) as (floor_port, _),
        ):
            say(f"Timing awards, alone and beside {STREAMS:,} streams")
            figures = asyncio.run(measuring.awards(port, floor_port, app, table, seats, rounds))
            say("Timing an old campaign and a new one")
            figures |= asyncio.run(measuring.ageing(port, new, old, rounds))
            figures |= asyncio.run(measuring.throughput(port, crowd[:8], 4 if quick else 15))
            figures |= asyncio.run(measuring.weight(port, old.seats[1]))
        machine = (
            f"{os.cpu_count()} cores, Python {platform.python_version()}, Postgres {connection.pg_version // 10000}"  # type: ignore[attr-defined]
        )
    return {**dict.fromkeys(TARGETS), **figures, "streams": len(seats), "entries": entries, "machine": machine}


def main() -> None:
    parser = argparse.ArgumentParser("./run bench", description="Measure the real server, on a throw-away database.")
    parser.add_argument("--quick", action="store_true", help="a quarter of the rounds, at the same sizes")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "chillsite.settings")
    django.setup()
    figures = measure(quick=options.quick)
    if options.json:
        print(json.dumps(figures))
        return
    for key, value in figures.items():
        verdict = f"  ({'within' if value <= TARGETS[key] else 'OVER'} {TARGETS[key]})" if key in TARGETS else ""
        print(f"{key:22}{json.dumps(value)}{verdict}")


main()
