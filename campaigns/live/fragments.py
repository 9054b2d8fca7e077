"""Rendering pieces of live pages."""

import re
from collections.abc import Hashable
from functools import lru_cache
from typing import Any

from django.template import Context, Engine
from django.utils.safestring import SafeString


def draw(template: str, **values: Any) -> SafeString:
    # Numbers and times are never localised, and finding that out for each one is slow.
    return Engine.get_default().get_template(f"{template}.html").render(Context(values, use_l10n=False, use_tz=False))


class _Slots:
    def __getitem__(self, name: str) -> SafeString:
        return SafeString(f"<slot:{name}>")  # no escaped text can hold this


@lru_cache(maxsize=2048)
def kept(template: str, **values: Hashable) -> tuple[str, ...]:
    """A frame with gaps where the template says {{ slot.NAME }}, drawn once for equal values.

    They must be immutable and compared by content, so never models.
    """
    return tuple(re.split(r"<slot:(\w+)>", draw(template, slot=_Slots(), **values)))


def filled(frame: tuple[str, ...], **slots: str) -> SafeString:
    """The slots are HTML, so text must be escaped first."""
    pieces = list(frame)
    pieces[1::2] = (slots[name] for name in frame[1::2])
    return SafeString("".join(pieces))
