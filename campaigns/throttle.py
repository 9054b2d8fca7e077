"""Rate limits, far above real play. Each server process counts by itself, in memory."""

import ipaddress
import math
import time

from django.http import HttpRequest
from limits import RateLimitItem, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

# A whole table shares one address.
PASSWORDS = RateLimitItemPerMinute(60, namespace="passwords of an address")
GUESSES = RateLimitItemPerMinute(15, namespace="passwords of an address for one name")
DOORS = RateLimitItemPerMinute(240, namespace="links and join codes of an address")
WRITES = RateLimitItemPerMinute(1200, namespace="writes of a member")
STREAMS = RateLimitItemPerMinute(600, namespace="streams of a member")
CAMPAIGNS = RateLimitItemPerMinute(120, namespace="whole campaigns made, imported or downloaded by an account")

COUNTS = MemoryStorage()
_LIMITER = FixedWindowRateLimiter(COUNTS)


class TooFast(Exception):
    def __init__(self, seconds: int) -> None:
        super().__init__(f"That is too many tries in a minute, so nothing was changed. Wait {seconds} seconds.")
        self.seconds = seconds


def count(limit: RateLimitItem, *who: object) -> None:
    keys = [str(each)[:200] for each in who]
    if not _LIMITER.hit(limit, *keys):
        raise TooFast(max(1, math.ceil(_LIMITER.get_window_stats(limit, *keys).reset_time - time.time())))


def address(request: HttpRequest) -> str:
    """The server has put the client's address here, if a proxy that it trusts gave one."""
    try:
        found = ipaddress.ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return ""
    if isinstance(found, ipaddress.IPv6Address):  # one home has a whole /64
        return str(found.ipv4_mapped or ipaddress.ip_network((int(found), 64), strict=False))
    return str(found)
