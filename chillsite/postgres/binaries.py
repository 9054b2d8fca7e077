"""Finding Postgres's programs, or installing them."""

import asyncio
import glob
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from django.core.management import CommandError
from filelock import FileLock

from chillsite.folders import data_folder, make_data_folder, server_user

OLDEST = 15
INSTALLS = 17
# Packagers keep the server's programs off PATH.
USUAL_PLACES = (
    "/usr/lib/postgresql/*/bin",
    "/usr/pgsql-*/bin",
    "/opt/homebrew/opt/postgresql@*/bin",
    "/usr/local/opt/postgresql@*/bin",
    "/Applications/Postgres.app/Contents/Versions/*/bin",
    "C:/Program Files/PostgreSQL/*/bin",
)
COMPLETE = ".complete"


def _candidates() -> Iterator[Path]:
    for marker in data_folder().glob(f"programs/*/{COMPLETE}"):
        yield marker.parent / ("Library/bin" if os.name == "nt" else "bin")
    if os.environ.get("CHILL_SYSTEM_POSTGRES") == "no":
        return
    if on_path := shutil.which("initdb"):
        yield Path(on_path).resolve().parent
    for pattern in USUAL_PLACES:
        yield from map(Path, glob.glob(pattern))  # noqa: PTH207 (the patterns are absolute)


def _major(folder: Path, program: str) -> int:
    """0 where the programs are missing, or the user who must run them cannot."""
    try:
        told = subprocess.run([folder / program, "--version"], capture_output=True, text=True, **server_user())
    except OSError:
        return 0
    found = re.search(r"\) (\d+)", told.stdout)
    return int(found[1]) if found else 0


def find(major: int | None = None, *, at_least: int = OLDEST, program: str = "initdb") -> Path:
    """The folder of one major version's programs, or else of the newest at hand, that has `program` in it."""
    if folder := _at_hand(major, at_least, program):
        return folder
    programs = make_data_folder(data_folder()) / "programs"
    programs.mkdir(exist_ok=True)
    with FileLock(programs / "install.lock"):
        if not _at_hand(major, at_least, program):
            _install(major or max(INSTALLS, at_least), programs)
    if folder := _at_hand(major, at_least, program):
        return folder
    raise CommandError(f"The Postgres in {programs} will not run here; install Postgres, or set DATABASE_URL.")


def _at_hand(major: int | None, at_least: int, program: str) -> Path | None:
    found = {_major(folder, program): folder for folder in dict.fromkeys(_candidates())}
    wanted = major or max(found, default=0)
    return found.get(wanted) if wanted >= at_least else None


def _install(major: int, programs: Path) -> None:
    import rattler

    async def download() -> None:
        records = await rattler.solve(
            ["conda-forge"], [f"postgresql {major}.*"], virtual_packages=rattler.VirtualPackage.detect()
        )
        await rattler.install(records, prefix, cache_dir=programs / "cache", show_progress=sys.stderr.isatty())

    prefix = programs / str(major)
    print(f"Installing Postgres {major} from conda-forge into {prefix}. This happens once.", file=sys.stderr)
    mask = os.umask(0o022)  # `nobody` must be able to run what root installs
    try:
        programs.chmod(0o755)
        asyncio.run(download())
    except Exception as error:  # rattler's errors share no base class
        reason = str(error).splitlines()[0] if str(error) else type(error).__name__
        raise CommandError(f"Postgres could not be downloaded ({reason}); go online, or set DATABASE_URL.") from error
    finally:
        os.umask(mask)
    shutil.rmtree(programs / "cache", ignore_errors=True)
    (prefix / COMPLETE).touch()
