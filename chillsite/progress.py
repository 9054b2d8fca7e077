"""Progress on a terminal. Elsewhere these print nothing."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from tqdm import tqdm

T = TypeVar("T")
_QUIET: dict[str, Any] = {"disable": None, "leave": False, "delay": 0.5}


def through(things: Iterable[T], doing: str) -> Iterable[T]:
    return tqdm(things, doing, **_QUIET)


@contextmanager
def waiting(doing: str, growing: Path | None = None) -> Iterator[None]:
    """For work of unknown length: the time so far, and the size of the file that it writes."""
    done = threading.Event()
    layout = "{desc}: {n_fmt}B, {elapsed}" if growing else "{desc}: {elapsed}"

    def show() -> None:
        with tqdm(desc=doing, bar_format=layout, unit_scale=True, miniters=0, **_QUIET) as bar:
            while not done.wait(0.25):
                bar.update(growing.stat().st_size - bar.n if growing and growing.exists() else 0)

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
