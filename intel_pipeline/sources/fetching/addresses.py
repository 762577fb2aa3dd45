"""The address guard: a source's own host may be private, and nothing that it links to may be."""

import socket

from intel_pipeline.addresses import Site, is_public, site_of
from intel_pipeline.sources.fetching.failures import Barred, Unreachable


def same_host(url: str, other_url: str) -> bool:
    site, other = site_of(url), site_of(other_url)
    return site is not None and other is not None and site.host == other.host


def require_public(hostname: str, addresses: list[str]) -> None:
    if not all(map(is_public, addresses)):
        raise Barred(f"{hostname} is a private address, and not the source's own host")


def resolve(site: Site) -> list[str]:
    try:
        return [str(found[4][0]) for found in socket.getaddrinfo(site.hostname, site.port, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError):
        raise Unreachable(f"{site.host} is unreachable: the name was not found") from None
