import logging
import re


class WithoutLinks(logging.Formatter):
    """An error names its request's path, which may be a sign-in link or a join code."""

    def format(self, record: logging.LogRecord) -> str:
        return re.sub(r"(?i)((?:/|%2F)(?:link|join)(?:/|%2F))[\w-]+", r"\1(hidden)", super().format(record))
