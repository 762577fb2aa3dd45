"""The buttons that mark a lead in Slack."""

import json

from intel_pipeline.notify.mrkdwn import Block
from intel_pipeline.settings.delivery import DeliverySettings

ACTION_PREFIX = "mark_lead:"
LABELS = {"contacted": "Contacted", "won": "Won", "lost": "Lost", "not_a_fit": "Not a fit"}


def lead_buttons(settings: DeliverySettings, startup_id: str, lead_id: str) -> list[Block]:
    """One row of buttons, or none where Slack has no way to tell us of a click."""
    if not settings.hears_slack:
        return []
    buttons = [
        {
            "type": "button",
            "action_id": ACTION_PREFIX + mark,
            "text": {"type": "plain_text", "text": label},
            "value": json.dumps([startup_id, lead_id]),
        }
        for mark, label in LABELS.items()
    ]
    return [{"type": "actions", "elements": buttons}]


def clicked(action: Block) -> tuple[str, str, str]:
    """The startup, the lead and the mark of a button."""
    startup_id, lead_id = json.loads(action["value"])
    return startup_id, lead_id, action["action_id"].removeprefix(ACTION_PREFIX)
