"""Posts to Slack by bot token or webhook. The SDK's own retries are off: after a lost answer they would post twice."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from urllib.error import HTTPError, URLError

from slack_sdk import WebClient, WebhookClient
from slack_sdk.errors import SlackApiError, SlackRequestError

from intel_pipeline.notify.outcomes import OutcomeUnknown, Payload, Receipt, Rejected, TryLater, http_failure
from intel_pipeline.settings.delivery import DeliverySettings

# The Web API reports these with status 200.
_BUSY = {"ratelimited", "rate_limited", "service_unavailable", "request_timeout"}
_PERHAPS_POSTED = {"fatal_error", "internal_error"}


def post_message(settings: DeliverySettings, payload: Payload) -> Receipt:
    """With a bot, a message that follows another goes in its thread. `payload["after"]` is that one's receipt."""
    message = {"text": payload["text"], "blocks": payload["blocks"], "unfurl_links": False, "unfurl_media": False}
    with _failures_sorted():
        if settings.has_slack_bot:
            first = payload.get("after", {})
            channel = first.get("channel", settings.slack_channel)
            posted = _bot(settings).chat_postMessage(channel=channel, thread_ts=first.get("ts"), **message)
            return {"channel": posted["channel"], "ts": posted["ts"]}
        _post_to_webhook(settings, message)
        return {}


def upload_chart(settings: DeliverySettings, payload: Payload) -> Receipt:
    """Add a chart to the thread of the message whose receipt is `payload["after"]`."""
    message = payload["after"]
    if not settings.has_slack_bot or "ts" not in message:
        raise Rejected("Charts need INTEL_SLACK_BOT_TOKEN and INTEL_SLACK_CHANNEL.")
    with _failures_sorted():
        uploaded = _bot(settings).files_upload_v2(
            file=base64.b64decode(payload["png"]),
            filename="chart.png",
            title=payload["title"],
            channel=message["channel"],
            thread_ts=message["ts"],
        )
    return {"files": [file["id"] for file in uploaded["files"]]}


def _post_to_webhook(settings: DeliverySettings, message: Payload) -> None:
    if settings.slack_webhook_url is None:
        raise Rejected("Slack needs INTEL_SLACK_WEBHOOK_URL, or INTEL_SLACK_BOT_TOKEN with INTEL_SLACK_CHANNEL.")
    url = settings.slack_webhook_url.get_secret_value().strip()
    if not url.lower().startswith(("http://", "https://")):
        raise Rejected("INTEL_SLACK_WEBHOOK_URL must start with https://")
    reply = WebhookClient(url, timeout=settings.send_timeout_seconds, retry_handlers=[]).send_dict(message)
    if reply.status_code != 200:
        raise http_failure("Slack", reply.status_code, reply.body, reply.headers)
    if reply.body.strip() != "ok":
        raise OutcomeUnknown("The webhook's answer was not Slack's `ok`. Check INTEL_SLACK_WEBHOOK_URL.")


def _bot(settings: DeliverySettings) -> WebClient:
    return WebClient(
        token=settings.slack_bot_token.get_secret_value().strip() if settings.slack_bot_token else None,
        base_url=settings.slack_api_url.rstrip("/") + "/",
        timeout=settings.send_timeout_seconds,
        retry_handlers=[],
    )


@contextmanager
def _failures_sorted() -> Iterator[None]:
    try:
        yield
    except SlackApiError as error:
        raise _api_failure(error) from None
    except HTTPError as error:
        raise http_failure("Slack", error.code, error.reason, dict(error.headers)) from None
    except SlackRequestError:
        raise TryLater("Slack did not take the file.") from None
    except URLError as error:  # urllib wraps only what happens before the request is complete.
        raise TryLater(f"Slack could not be reached: {error.reason}.") from None
    except (OSError, HTTPException) as error:
        raise OutcomeUnknown(f"Slack gave no answer ({type(error).__name__}).") from None


def _api_failure(error: SlackApiError) -> Exception:
    reply = error.response
    code = str(reply.get("error") or "")
    if reply.status_code != 200:
        return http_failure("Slack", reply.status_code, code, reply.headers)
    if code in _BUSY:
        return TryLater(f"Slack said {code}.")
    if code in _PERHAPS_POSTED or not code.isidentifier():
        return OutcomeUnknown(f"Slack's answer does not say whether it posted: {code[:200]}")
    return Rejected(f"Slack said {code}.")
