"""Which site a web address names, and whether a network address is public."""

import ipaddress
from dataclasses import dataclass
from urllib.parse import urlsplit

_DEFAULT_PORTS = {"http": 80, "https": 443}
# IPv6 ranges whose last four bytes are an IPv4 address: mapped, compatible and NAT64.
_HOLDING_IPV4 = [ipaddress.IPv6Network(prefix) for prefix in ("::ffff:0:0/96", "::/96", "64:ff9b::/96")]


@dataclass(frozen=True)
class Site:
    scheme: str
    hostname: str
    port: int

    @property
    def host(self) -> str:
        """The name, with the port if that is not the usual one."""
        name = f"[{self.hostname}]" if ":" in self.hostname else self.hostname
        return name if self.port == _DEFAULT_PORTS[self.scheme] else f"{name}:{self.port}"

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.host}"


def site_of(url: str) -> Site | None:
    """None for anything but a web address."""
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        return None
    # Parsers disagree on which host such an address names.
    if parts.scheme not in _DEFAULT_PORTS or not parts.hostname or "\\" in parts.netloc:
        return None
    return Site(parts.scheme, parts.hostname, port or _DEFAULT_PORTS[parts.scheme])


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        if any(ip in network for network in _HOLDING_IPV4):
            ip = ipaddress.IPv4Address(ip.packed[-4:])
        elif ip.is_site_local:
            return False
        else:
            ip = ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast
