"""Where Chill keeps its files, and who must be able to reach them."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import platformdirs
from django.core.management import CommandError


def as_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def server_user() -> dict[str, Any]:
    """Arguments for subprocess. Postgres refuses to run as root."""
    if not as_root():
        return {}
    import pwd

    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": [], "cwd": "/"}


def data_folder() -> Path:
    if chosen := os.environ.get("CHILL_DATA"):
        return Path(chosen).expanduser().resolve()
    # Under root, Postgres runs as `nobody`, who cannot reach root's home.
    return Path("/var/lib/chill") if as_root() else platformdirs.user_data_path("chill", appauthor=False)


@contextmanager
def temporary_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="chill-") as folder:
        yield Path(folder).resolve()


def make_data_folder(folder: Path) -> Path:
    """Under root, `nobody` may pass through a folder that Chill starts out in. No other folder's mode is touched."""
    missing = [parent for parent in (folder, *folder.parents) if not parent.exists()]
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if as_root() and not any(folder.iterdir()):
            for ours in {folder, *missing}:
                ours.chmod(ours.stat().st_mode | 0o011)
    except OSError as error:
        raise CommandError(f"The data folder {folder} cannot be made ({error.strerror}); set CHILL_DATA.") from error
    closed = [parent for parent in (folder, *folder.parents) if as_root() and not _open_to_nobody(parent)]
    if closed:
        raise CommandError(
            f"Under root, Postgres runs as the user nobody, who may not enter {closed[-1]}; "
            "set CHILL_DATA to a folder elsewhere, such as /var/lib/chill."
        )
    return folder


def _open_to_nobody(folder: Path) -> bool:
    return bool(folder.stat().st_mode & 0o001) or folder.stat().st_uid == server_user()["user"]
