"""Static files with hashed names and compressed copies, so that nobody has to run collectstatic."""

import hashlib
import shutil
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.management import call_command
from filelock import FileLock


def collect(folder: Path) -> None:
    """Into a subfolder named for the files' content, so that the work is done once for each version."""
    digest = hashlib.sha256()
    for name, path in sorted((name, storage.path(name)) for f in finders.get_finders() for name, storage in f.list([])):
        digest.update(name.encode() + Path(path).read_bytes())
    root = folder / "static" / digest.hexdigest()[:16]
    root.parent.mkdir(parents=True, exist_ok=True)
    settings.STATIC_ROOT = root
    settings.STORAGES["staticfiles"] = {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"}
    with FileLock(root.parent / "collect.lock"):
        if not (root / "complete").exists():
            shutil.rmtree(root, ignore_errors=True)
            # Of htmx's several builds, pages load one.
            call_command("collectstatic", interactive=False, verbosity=0, ignore=["*-4*.js", "htmx-2.js", "ext"])
            (root / "complete").touch()
