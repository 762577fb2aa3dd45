"""Links to the console, in reports and notifications, lead to the host that the reader came by."""

import re
from datetime import date
from html import escape

from intel_pipeline.settings.core import CoreSettings

_BUILT_FOR = re.compile(r'href="([^"]+)/reports/\w+/[\d-]+"[^>]*>Full report</a>')
_UNDATED_INSIGHT = re.compile(r'href="(/insights/[\w-]+)"')


def on_this_host(html: str, settings: CoreSettings) -> str:
    """What was stored before the console had an address names the loopback one."""
    return _without(html, escape(settings.console_link()), f"http://127.0.0.1:{settings.console_port}")


def report_for_console(html: str, as_of: date) -> str:
    """Its footer tells which address it was built for. Reports of the first release link to insights with no day."""
    html = _without(html, *_BUILT_FOR.findall(html.rpartition("<footer>")[2]))
    return _UNDATED_INSIGHT.sub(rf'href="\1?day={as_of}"', html)


def _without(html: str, *addresses: str) -> str:
    for address in addresses:
        html = re.sub(f'href="{re.escape(address)}(?=/[a-z"])', 'href="', html)
    return html
