"""Whose numbers a changed row would change. A higher app knows, and registers here."""

from collections.abc import Callable

from catalog.models import Row

_finders: list[Callable[[Row], list[str]]] = []


def register(finder: Callable[[Row], list[str]]) -> None:
    _finders.append(finder)


def of_saving(row: Row) -> list[str]:
    """`row` holds the new values, which are not saved yet."""
    return [effect for finder in _finders for effect in finder(row)]
