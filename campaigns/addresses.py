"""The addresses at which phones can reach this server."""

import ipaddress
from urllib.parse import urlsplit

import ifaddr
from django.conf import settings
from django.http import HttpRequest

VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tap", "wg", "tailscale")


def lan_addresses() -> list[str]:
    """This machine's IPv4 addresses, the likeliest for a home network first."""
    found = [
        (adapter.nice_name.lower().startswith(VIRTUAL_ADAPTERS), not ip.ip.startswith("192.168."), ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith(("127.", "169.254."))
    ]
    return [address for *_, address in sorted(found)]


def is_loopback(origin: str) -> bool:
    host = urlsplit(origin).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.split(".")[-1] == "localhost"
    return address.is_loopback or address.is_unspecified


def origins(request: HttpRequest) -> list[str]:
    """Where to send other people, best first. Looked up each time, because a laptop's address changes."""
    if settings.CHILL_URL:
        return [settings.CHILL_URL]
    own = f"{request.scheme}://{request.get_host()}"
    lan = [f"http://{address}:{request.get_port()}" for address in lan_addresses()] if settings.CHILL_LAN else []
    return list(dict.fromkeys([*lan, own] if is_loopback(own) else [own, *lan]))
