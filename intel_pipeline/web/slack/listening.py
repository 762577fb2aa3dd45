"""The two ways in which Slack reaches us: a websocket that we open, or signed requests to the console."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from pydantic import SecretStr
from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_bolt.adapter.starlette.handler import to_bolt_request, to_starlette_response
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.signature import SignatureVerifier

from intel_pipeline.store.database import settings_of
from intel_pipeline.web.access import SLACK_PATH, Db
from intel_pipeline.web.slack.bot import slack_bot

log = logging.getLogger(__name__)
router = APIRouter()

RETRY_SECONDS = 30.0


@router.post(SLACK_PATH)
async def events(request: Request, db: Db) -> Response:
    if not (secret := settings_of(db).slack_signing_secret):
        raise HTTPException(404, "Slack is not set up here: see INTEL_SLACK_SIGNING_SECRET.")
    body = await request.body()
    # Bolt checks this too, but only after it has parsed what a stranger sent.
    if not SignatureVerifier(secret.get_secret_value().strip()).is_valid_request(body, request.headers):
        raise HTTPException(401, "The signature is wrong, or over five minutes old.")
    # Not in the console's threads, which slow pages may fill: all that `dispatch` waits for is the acknowledgement.
    return to_starlette_response(request.app.state.slack_bot.dispatch(to_bolt_request(request, body)))


@contextmanager
def to_slack(app: FastAPI) -> Iterator[None]:
    """Listens meanwhile, in each way that is set up."""
    settings = settings_of(app.state.db)
    if settings.hears_slack:
        app.state.slack_bot = slack_bot(app.state.db)
    token = settings.slack_app_token
    with _socket_mode(app.state.slack_bot, token) if token else nullcontext():
        yield


@contextmanager
def _socket_mode(bot: App, app_token: SecretStr) -> Iterator[None]:
    """It connects in the background: the console does not wait for Slack."""
    handler = SocketModeHandler(bot, app_token.get_secret_value().strip())
    stopping = threading.Event()
    threading.Thread(target=_connect, args=(handler, stopping), daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        handler.close()


def _connect(handler: SocketModeHandler, stopping: threading.Event) -> None:
    """The SDK renews a connection by itself, but gives up if it cannot get the first address."""
    while not stopping.is_set():
        try:
            handler.connect()
        except SlackApiError as error:
            log.error("Slack refused Socket Mode (%s). Check INTEL_SLACK_APP_TOKEN.", error.response.get("error"))
        except (SlackClientError, OSError) as error:
            log.error("Slack cannot be reached for Socket Mode: %s", error)
        else:
            log.info("Listening to Slack by Socket Mode.")
            return
        stopping.wait(RETRY_SECONDS)
