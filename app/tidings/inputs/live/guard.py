"""Which machines may be connected to: those on the public internet, and what the operator adds."""

import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from tidings.inputs.live.addresses import web_address
from tidings.model.errors import InputError

Address = IPv4Address | IPv6Address

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Reserved, although some versions of `ipaddress` call them global.
_RESERVED = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "3fff::/20")))


class RefusedError(InputError):
    """The address leads to a network that may not be reached."""


def resolve(host: str, port: int) -> list[str]:
    """This also reads numeric spellings such as 0x7f.1, so the guard never has to."""
    return [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]


class Guard:
    def __init__(self, allowed_networks: Iterable[str] = ()) -> None:
        try:
            self._allowed = [ip_network(each, strict=False) for each in allowed_networks]
        except ValueError as error:
            raise InputError(f"TIDINGS_ALLOWED_NETWORKS: {error}; write 10.1.0.0/16, say") from None

    def addresses(self, host: str, port: int) -> list[str]:
        """Where `host` may be reached. Connect to these: a second look-up may answer otherwise."""
        found = _look_up(host, port)
        if allowed := [str(address) for address in found if self._allows(address)]:
            return allowed
        raise _refusal(host, found[0])

    def check(self, url: str) -> None:
        """For a form's early answer: raises InputError unless all of its addresses are allowed."""
        parts = urlsplit(web_address(url))
        for address in _look_up(parts.hostname or "", parts.port or 0):
            if not self._allows(address):
                raise _refusal(parts.hostname or "", address)

    def _allows(self, address: Address) -> bool:
        reached = _carried(address) or address
        if any(each in network for network in self._allowed for each in (address, reached)):
            return True
        if reached.version == 6 and reached not in _GLOBAL_UNICAST:
            return False
        is_reserved = reached.is_multicast or any(reached in network for network in _RESERVED)
        return reached.is_global and not is_reserved


def _look_up(host: str, port: int) -> list[Address]:
    try:
        return [ip_address(each) for each in dict.fromkeys(resolve(host, port))]
    except (OSError, UnicodeError):
        raise InputError(f"the name {host} could not be looked up") from None


def _carried(address: Address) -> IPv4Address | None:
    """The IPv4 address that an IPv6 one stands for."""
    if isinstance(address, IPv4Address):
        return None
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour


def _refusal(host: str, address: Address) -> RefusedError:
    named = host if host == str(address) else f"{host} ({address})"
    return RefusedError(
        f"{named} is a private, loopback or other non-public address; "
        "the operator can allow it in TIDINGS_ALLOWED_NETWORKS"
    )
