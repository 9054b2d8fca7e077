import re

from django.template import Origin
from django.template.loaders import filesystem


class Loader(filesystem.Loader):
    """Drops the templates' own line breaks and indentation, since a stream is not compressed."""

    def get_contents(self, origin: Origin) -> str:
        return re.sub(r"\n\s*", " ", super().get_contents(origin).strip())
