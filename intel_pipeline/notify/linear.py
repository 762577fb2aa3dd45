"""Creates Linear issues. An issue's id comes from our key, so Linear itself refuses a second copy."""

import hashlib
import re
import uuid
from typing import Any

import requests
from urllib3.exceptions import MaxRetryError

from intel_pipeline.notify.outcomes import (
    OutcomeUnknown,
    Payload,
    Receipt,
    Rejected,
    TryLater,
    http_failure,
    retry_after,
)
from intel_pipeline.settings.delivery import DeliverySettings

MAX_TITLE = 255

_CREATE = "mutation($i: IssueCreateInput!) { issueCreate(input: $i) { success issue { id identifier url } } }"
_READ = "query($id: String!) { issue(id: $id) { id identifier url } }"
_FIND_LABEL = (
    "query($name: String!) { issueLabels(filter: {name: {eqIgnoreCase: $name}}) { nodes { id team { id } } } }"
)
_CREATE_LABEL = "mutation($i: IssueLabelCreateInput!) { issueLabelCreate(input: $i) { issueLabel { id } } }"
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_TEAM_ADVICE = "INTEL_LINEAR_TEAM_ID must be the team's UUID, not its key or name."


class _AlreadyExists(Rejected):
    pass


def issue_payload(key: str, title: str, description: str) -> Payload:
    # Linear takes only ids shaped as version 4.
    issue_id = uuid.UUID(bytes=hashlib.sha256(key.encode()).digest()[:16], version=4)
    return {"id": str(issue_id), "title": " ".join(title.split())[:MAX_TITLE], "description": description}


def create_issue(settings: DeliverySettings, payload: Payload) -> Receipt:
    try:
        issue = {**payload, "teamId": settings.linear_team_id, "labelIds": [_label_id(settings)]}
        created = _call(settings, _CREATE, i=issue)["issueCreate"]
    except _AlreadyExists:
        return _call(settings, _READ, id=payload["id"])["issue"]
    except Rejected as error:
        if _UUID.fullmatch(settings.linear_team_id or ""):
            raise
        raise Rejected(f"{error} {_TEAM_ADVICE}") from None
    if not created["success"]:
        raise Rejected("Linear did not create the issue, and gave no reason.")
    return created["issue"]


def _label_id(settings: DeliverySettings) -> str:
    label, team = settings.linear_label, settings.linear_team_id
    if _UUID.fullmatch(label):
        return label
    try:
        for found in _call(settings, _FIND_LABEL, name=label)["issueLabels"]["nodes"]:
            if not found["team"] or found["team"]["id"] == team:
                return found["id"]
        created = _call(settings, _CREATE_LABEL, i={"name": label, "teamId": team})
    except OutcomeUnknown as error:  # The issue itself has not left yet.
        raise TryLater(str(error)) from None
    return created["issueLabelCreate"]["issueLabel"]["id"]


def _call(settings: DeliverySettings, query: str, **variables: Any) -> dict[str, Any]:
    if settings.linear_api_key is None or not settings.linear_team_id:
        raise Rejected("Linear needs INTEL_LINEAR_API_KEY and INTEL_LINEAR_TEAM_ID.")
    try:
        reply = requests.post(
            settings.linear_api_url,
            json={"query": query, "variables": variables},
            headers={"Authorization": settings.linear_api_key.get_secret_value().strip()},
            timeout=settings.send_timeout_seconds,
            allow_redirects=False,
        )
    except requests.RequestException as error:
        if error.args and isinstance(error.args[0], MaxRetryError):  # No connection was made.
            raise TryLater("Linear could not be reached.") from None
        raise OutcomeUnknown(f"Linear gave no answer ({type(error).__name__}).") from None
    return _data(reply)


def _data(reply: requests.Response) -> dict[str, Any]:
    try:
        body = reply.json()
    except ValueError:
        body = {}
    errors = body.get("errors") or []  # They come with status 200 as well as 400.
    said = "; ".join(str(error.get("message")) for error in errors)
    codes = {(error.get("extensions") or {}).get("code") for error in errors}
    if "RATELIMITED" in codes:
        raise TryLater("Linear's rate limit is reached.", retry_after(reply.headers))
    if "conflict on insert" in said.lower():
        raise _AlreadyExists(said)
    if codes & {"INTERNAL_ERROR", "INTERNAL_SERVER_ERROR"}:
        raise OutcomeUnknown(f"Linear failed inside: {said[:200]}")
    if errors or reply.status_code != 200:
        raise http_failure("Linear", reply.status_code, said or reply.reason, reply.headers)
    if not body.get("data"):
        raise OutcomeUnknown("Linear's answer could not be read.")
    return body["data"]
