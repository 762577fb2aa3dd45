"""Where reports and alerts go, and when."""

from typing import Annotated

from pydantic import AfterValidator, Field, SecretStr

from intel_pipeline.settings.base import EnvironmentSettings


def _web_address(address: str) -> str:
    if not address.strip().lower().startswith(("http://", "https://")):
        raise ValueError("it must start with https://")
    return address.strip()


WebAddress = Annotated[str, AfterValidator(_web_address)]


class DeliverySettings(EnvironmentSettings):
    """Reports and delivery."""

    report_hour: int = Field(11, ge=0, le=23, description="The hour (UTC) at which reports are built and sent.")
    slack_webhook_url: SecretStr | None = Field(None, description="A Slack incoming webhook. It cannot carry charts.")
    slack_bot_token: SecretStr | None = Field(
        None, description="A Slack bot token with `chat:write` and `files:write`. It is preferred to the webhook."
    )
    slack_channel: str | None = Field(None, description="The channel that the bot posts to, by id or name.")
    slack_app_token: SecretStr | None = Field(
        None, description="An app-level token with `connections:write`: `/intel` and buttons work by Socket Mode."
    )
    slack_signing_secret: SecretStr | None = Field(
        None, description="The app's signing secret: `/intel` and buttons work at the console's `/slack/events`."
    )
    slack_api_url: WebAddress = Field("https://slack.com/api/", description="Address of Slack's Web API.")
    linear_api_key: SecretStr | None = Field(
        None, description="A personal Linear key, or `Bearer ` and an OAuth token."
    )
    linear_team_id: str | None = Field(
        None, description="The UUID (not the key) of the Linear team that gets the issues."
    )
    linear_label: str = Field("triage", description="The issues' label, by name or id. A missing one is created.")
    linear_threshold: float = Field(
        30, ge=0, le=100, description="An opportunity that scores at least this, of 100, gets a Linear issue."
    )
    linear_daily_cap: int = Field(5, ge=0, description="The most Linear issues filed in a day without a person.")
    linear_include_internal: bool = Field(False, description="Internal signals may reach Linear.")
    linear_api_url: WebAddress = Field("https://api.linear.app/graphql", description="Address of Linear's API.")
    smtp_host: str | None = Field(None, description="The mail server. Without one, no e-mail is sent.")
    smtp_port: int = Field(587, ge=1, le=65535, description="Its port. 465 means TLS; others use STARTTLS if offered.")
    smtp_username: str | None = Field(None, description="The login at the mail server.")
    smtp_password: SecretStr | None = Field(None, description="Its password, which is only ever sent over TLS.")
    email_from: str = Field("intel-pipeline@localhost", description="The sender of e-mails.")
    operator_email: str | None = Field(None, description="Who gets alerts by e-mail: addresses, separated by commas.")
    report_emails: str | None = Field(None, description="Who gets a link to each report: addresses, likewise.")
    send_timeout_seconds: int = Field(
        30, ge=1, description="How long a whole send may take before its outcome is marked unknown."
    )

    @property
    def has_slack(self) -> bool:
        return bool(self.slack_webhook_url or self.slack_bot_token)

    @property
    def has_slack_bot(self) -> bool:
        return bool(self.slack_bot_token and self.slack_channel)

    @property
    def hears_slack(self) -> bool:
        return bool(self.slack_app_token or self.slack_signing_secret)

    @property
    def has_linear(self) -> bool:
        return self.linear_api_key is not None
