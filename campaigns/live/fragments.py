"""Rendering pieces of live pages."""

from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import Any

from django.template import Context, Engine
from django.utils.safestring import SafeString


def draw(template: str, **values: Any) -> SafeString:
    # Numbers and times are never localised, and finding that out for each one is slow.
    return Engine.get_default().get_template(f"{template}.html").render(Context(values, use_l10n=False, use_tz=False))


@lru_cache(maxsize=2048)
def kept(template: str, **values: Hashable) -> SafeString:
    """Drawn once for equal values. They must be immutable and compared by content, so never models."""
    return draw(template, **values)


def filled(frame: str, **slots: Iterable[str]) -> SafeString:
    """Puts HTML in place of each <slot name="…"></slot>, which no escaped text can hold."""
    for name, pieces in slots.items():
        frame = frame.replace(f'<slot name="{name}"></slot>', "".join(pieces))
    return SafeString(frame)
