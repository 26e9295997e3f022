"""Which machines may be asked.

Anyone who can name a URL, or write a page that NELL reads, could otherwise make it read the operator's own network.
A host is resolved once and the connection goes to the address that was checked, so a second answer from DNS is no use.
"""

import socket
from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from urllib.parse import urlsplit

from learners.errors import InputError

Network = IPv4Network | IPv6Network

_UNICAST = IPv6Network("2000::/3")
_TRANSLATED = IPv6Network("64:ff9b::/96")
_MISFILED = [ip_network(each) for each in ("192.0.0.0/24", "192.88.99.0/24", "2002::/16", "3fff::/20")]
"""Not public, though some versions of Python say that they are."""


class UnreachableError(InputError):
    """The whole host cannot be asked just now."""


def networks(setting: Iterable[str]) -> list[Network]:
    """The private networks that NELL_ALLOW_PRIVATE opens."""
    entries = [entry.strip().lower() for entry in setting]
    if {"all", "true", "yes", "1"}.intersection(entries):
        return [ip_network("0.0.0.0/0"), ip_network("::/0")]
    try:
        return [ip_network(entry, strict=False) for entry in entries if entry not in ("", "false", "no", "0")]
    except ValueError as error:
        raise InputError(f"NELL_ALLOW_PRIVATE takes `all`, or networks such as 10.0.0.0/8: {error}.") from error


def permitted(address: str, allowed: Sequence[Network] = ()) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address) and (ip.ipv4_mapped or ip in _TRANSLATED):
        ip = IPv4Address(ip.packed[-4:])
    public = ip.is_global and not ip.is_multicast and (ip.version == 4 or ip in _UNICAST)
    return (public and not any(ip in each for each in _MISFILED)) or any(ip in each for each in allowed)


def resolve(url: str, allowed: Sequence[Network] = ()) -> list[str]:
    """The addresses of the URL's host that may be connected to. There is at least one."""
    host = urlsplit(url).hostname
    try:
        found = [str(entry[4][0]) for entry in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError) as error:
        raise UnreachableError(f"The host {host} was not found.") from error
    if usable := [address for address in dict.fromkeys(found) if permitted(address, allowed)]:
        return usable
    raise InputError(
        f"{host} is a private or loopback address. NELL reads those only if NELL_ALLOW_PRIVATE lists them."
    )
