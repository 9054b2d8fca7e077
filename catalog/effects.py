"""Whose numbers changed rows would change. A higher app knows, and registers here."""

from collections.abc import Callable, Sequence

from catalog.models import Row

_finders: list[Callable[[Sequence[Row]], list[str]]] = []


def register(finder: Callable[[Sequence[Row]], list[str]]) -> None:
    _finders.append(finder)


def of_saving(rows: Sequence[Row]) -> list[str]:
    """`rows` are of one table and rule set, and hold new values that are not saved yet."""
    return [effect for finder in _finders for effect in finder(rows)] if rows else []
