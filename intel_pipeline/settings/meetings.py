"""Keys for meeting platforms."""

from pydantic import Field, SecretStr

from intel_pipeline.settings.base import EnvironmentSettings, secret_of


class MeetingSettings(EnvironmentSettings):
    """Council meetings."""

    legistar_token_nyc: SecretStr | None = Field(
        None, description="The token that New York issues for its Legistar API."
    )
    legistar_token_phila: SecretStr | None = Field(
        None, description="The token that Philadelphia issues for its Legistar API."
    )
    legistar_tokens: dict[str, SecretStr] = Field(
        default_factory=dict,
        validation_alias="INTEL_LEGISTAR_TOKEN_<CLIENT>",
        description="The token of any other Legistar client, named by the last part of its API's address.",
    )

    def legistar_token(self, client: str) -> str | None:
        token = {"nyc": self.legistar_token_nyc, "phila": self.legistar_token_phila}.get(client.lower())
        return token.get_secret_value() if token else secret_of(self.legistar_tokens, client)
