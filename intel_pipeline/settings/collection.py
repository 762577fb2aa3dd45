"""How sources are asked, and the keys that some of them want."""

from pydantic import Field, SecretStr

from intel_pipeline.settings.base import EnvironmentSettings


class CollectionSettings(EnvironmentSettings):
    """Collection."""

    contact: str = Field(
        "",
        pattern=r"^[ -~]*$",
        description="An e-mail address or page where a site's owner can reach you. Sent in the User-Agent. "
        "Without it, requests name no one, and the SEC is not asked.",
    )
    host_delay_seconds: float = Field(
        2, ge=0, description="Least time between requests to one host. 0 also lifts a connector's slower pace."
    )
    retry_seconds: float = Field(
        2, ge=0, description="First wait after a 429 or 5xx with no `Retry-After`. It doubles over four retries."
    )
    timeout_seconds: float = Field(
        60,
        gt=0,
        description="Longest silence from a server. A request's deadline is 5 times this, and a full file's 60 times.",
    )
    max_run_seconds: float = Field(
        3600, gt=0, description="Deadline of one run of a source and day. The next run goes on."
    )
    max_body_mb: float = Field(64, gt=0, description="Largest reply, as sent.")
    max_decompressed_mb: float = Field(128, gt=0, description="Largest reply, once decompressed.")
    max_file_mb: float = Field(2048, gt=0, description="Both limits for a full-file feed, such as the SAM extract.")
    max_pages: int = Field(1000, ge=1, description="Most pages in one run of a source and day. The next run goes on.")
    directories_url: str = Field(
        "",
        pattern=r"^(https?://\S+)?$",
        description="A mirror of the directories of governments, with the same paths as their publishers.",
    )

    sam_api_key: SecretStr | None = Field(None, description="Key for the SAM.gov Opportunities API.")
    socrata_app_token: SecretStr | None = Field(None, description="Optional. Raises Socrata's rate limit.")
    usajobs_api_key: SecretStr | None = Field(None, description="Key for the USAJOBS search API.")
    usajobs_email: str | None = Field(None, description="The address that the USAJOBS key was issued to.")
    github_token: SecretStr | None = Field(None, description="Optional. Raises GitHub's search rate limit.")
    reddit_client_id: SecretStr | None = Field(None, description="Id of an application that Reddit has approved.")
    reddit_client_secret: SecretStr | None = Field(None, description="That application's secret.")
    imap_username: str | None = Field(None, description="The login of the `mailbox` connector.")
    imap_password: SecretStr | None = Field(None, description="Its password.")

    @property
    def request_seconds(self) -> float:
        return 5 * self.timeout_seconds
