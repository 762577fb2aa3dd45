"""A survey's summary that can be shown to strangers."""

import platform
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from intel_pipeline import __version__, clock
from intel_pipeline.settings.collection import CollectionSettings
from intel_pipeline.sources.catalogue import catalogue_sources
from intel_pipeline.sources.survey import Finding

_WORDS_QUOTED = 60
# What a public service may echo of its caller: an address of any kind, a path, or a token.
_PERSONAL = re.compile(r"(?i)@|%40|://|/home/|/Users/|\d\.\d+\.\d+\.\d|:[0-9a-f]*:[0-9a-f]|[\w-]{32}")


def summarise(findings: Sequence[Finding], settings: CollectionSettings) -> str:
    """Only a bundled source, at its bundled address, has its host and its reply shown. No request is."""
    public = {source.url for source in catalogue_sources() if source.url}
    failed = [finding for finding in findings if finding.cause]
    lines = [
        f"intel-pipeline {__version__}, Python {platform.python_version()}, {platform.system()}, {clock.today()}",
        f"{len(findings) - len(failed)} of {len(findings)} sources work. "
        f"INTEL_CONTACT is {'set' if settings.contact else 'not set'}.",
    ]
    for finding in failed:
        source, is_public = finding.source, finding.source.url in public
        host = urlsplit(source.url).hostname if is_public else "own address"
        status = f"HTTP {finding.status}" if finding.status else "no reply"
        quoted = f" [{_impersonal(finding.reply, settings)}]" if is_public else ""
        lines.append(f"- {source.slug} ({source.connector}, {host}): {status}. {finding.cause}{quoted}")
    return "\n".join(lines)


def _impersonal(text: str, settings: CollectionSettings) -> str:
    for own in filter(None, (settings.contact, settings.usajobs_email, str(Path.home()).rstrip("/"))):
        text = text.replace(own, "[removed]")
    words = re.sub(r"[^ -~]", "?", text).split()[:_WORDS_QUOTED]
    return " ".join("[removed]" if _PERSONAL.search(word) else word for word in words)
