"""The Bolt app: it acknowledges at once, and then replies to the asker alone."""

import logging
import re
from collections.abc import Callable
from functools import partial
from typing import Any
from xml.sax.saxutils import unescape

from slack_bolt import Ack, App, Respond
from slack_bolt.authorization import AuthorizeResult
from slack_sdk import WebClient
from sqlalchemy import Engine

from intel_pipeline.errors import UserError
from intel_pipeline.notify.buttons import ACTION_PREFIX
from intel_pipeline.notify.mrkdwn import Block, escape, section
from intel_pipeline.notify.paging import into_messages
from intel_pipeline.store.database import settings_of
from intel_pipeline.web.slack.replies import reply_to_click, reply_to_command

log = logging.getLogger(__name__)

MOST_REPLIES = 5  # Slack takes no more at one response address.


def slack_bot(db: Engine) -> App:
    settings = settings_of(db)
    secret = settings.slack_signing_secret
    bot = App(
        name="intel-pipeline",
        signing_secret=secret.get_secret_value().strip() if secret else "",
        client=WebClient(base_url=settings.slack_api_url.rstrip("/") + "/", timeout=settings.send_timeout_seconds),
        authorize=_without_token,
        # The acknowledgement is then made on the receiving thread, and never waits behind slow answers.
        process_before_response=True,
    )

    def on_command(command: dict[str, Any], respond: Respond) -> None:
        _reply(db, respond, partial(reply_to_command, db, command["user_id"], unescape(command.get("text", ""))))

    def on_click(body: dict[str, Any], action: Block, respond: Respond) -> None:
        _reply(db, respond, partial(reply_to_click, db, body["user"]["id"], action))

    bot.command("/intel")(ack=_acknowledge, lazy=[on_command])
    bot.action(re.compile(f"^{ACTION_PREFIX}"))(ack=_acknowledge, lazy=[on_click])
    return bot


def _without_token(enterprise_id: str | None, team_id: str | None) -> AuthorizeResult:
    """Replies go to the response address of each request, which needs no bot token."""
    return AuthorizeResult(enterprise_id=enterprise_id, team_id=team_id)


def _acknowledge(ack: Ack) -> None:
    ack()


def _reply(db: Engine, respond: Respond, compose: Callable[[], list[Block]]) -> None:
    try:
        blocks = compose()
    except UserError as error:
        blocks = [section(escape(settings_of(db).scrub(str(error))))]
    except Exception:
        log.exception("A request from Slack failed.")
        blocks = [section("That failed on our side. Try again, or ask an admin to look at the console's log.")]
    summary = next(block["text"]["text"] for block in blocks if block["type"] == "section")
    for message in into_messages(blocks)[:MOST_REPLIES]:
        sent = respond(
            summary, message, response_type="ephemeral", replace_original=False, unfurl_links=False, unfurl_media=False
        )
        if sent.status_code != 200:
            log.error("Slack refused a reply with %s: %s", sent.status_code, sent.body[:200])
            return
