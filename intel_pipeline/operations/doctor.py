"""Checks what the product needs, and says how to mend each thing that is missing."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from sqlalchemy import Connection, text

from intel_pipeline.errors import UserError
from intel_pipeline.settings import Settings
from intel_pipeline.settings.models import DEFAULT_KEYWORD_MODEL
from intel_pipeline.settings.switches import Switches
from intel_pipeline.store.database import open_database

LEAST_FREE_GB = 2


class Check(NamedTuple):
    """A `note` is something optional that is absent."""

    state: Literal["ok", "note", "problem"]
    name: str
    detail: str


def run_checks(settings: Settings) -> Iterator[Check]:
    for check in (_settings, _database, _disk, _models, _profile, _programs, _contact, _keys, _switches):
        try:
            yield from check(settings)
        except (UserError, OSError) as error:
            yield Check("problem", check.__name__.strip("_"), settings.scrub(str(error)))


def _settings(settings: Settings) -> Iterator[Check]:
    yield Check("ok", "settings", f"The home is {settings.home}.")


def _database(settings: Settings) -> Iterator[Check]:
    from intel_pipeline.notify import ledger
    from intel_pipeline.sources.switch import why_all_stopped

    with open_database(settings).connect() as conn:
        server = conn.scalar(text("SHOW server_version"))
        vector = conn.scalar(text("SELECT extversion FROM pg_extension WHERE extname = 'vector'"))
        yield Check("ok", "database", f"PostgreSQL {server} with pgvector {vector}; the schema is current.")
        if ledger.sending_suspended(conn):
            yield Check("note", "sending", ledger.SUSPENDED)
        if settings.collecting and (reason := why_all_stopped(conn)):
            yield Check("note", "sources", f"{reason.capitalize()}. Run `intel sources resume --all`.")
        yield from _failing_sources(conn)


def _failing_sources(conn: Connection) -> Iterator[Check]:
    from intel_pipeline.sources.overview import named_or_counted, standings
    from intel_pipeline.text.wording import counted

    collected = [one for one in standings(conn) if one.condition != "off"]
    if failing := [one.source for one in collected if one.condition == "failing"]:
        detail = f"{len(failing):,} of {counted(len(collected), 'source')}: {named_or_counted(failing, 5)}."
        yield Check("note", "failing", f"{detail} See `intel sources list`.")


def _disk(settings: Settings) -> Iterator[Check]:
    home = settings.home
    free = shutil.disk_usage(next(path for path in (home, *home.parents) if path.exists())).free / 1e9
    advice = "" if free >= LEAST_FREE_GB else " Free some space, or move INTEL_HOME."
    yield Check("problem" if advice else "ok", "disk", f"{free:,.0f} GB are free.{advice}")


def _models(settings: Settings) -> Iterator[Check]:
    from intel_pipeline import embedder
    from intel_pipeline.categorize.taxonomy import file_taxonomy
    from intel_pipeline.signals.language import spacy_model_path

    embedder.embed(settings.embedding_model, ["permit software"])
    embedder.sentence_transformer(settings.keyword_model, "INTEL_KEYWORD_MODEL")
    if settings.keyword_model == DEFAULT_KEYWORD_MODEL:
        embedder.onnx_keyword_model()
    yield Check(
        "ok",
        "models",
        f"{settings.embedding_model}, {spacy_model_path().name}; {len(file_taxonomy(settings))} categories.",
    )


def _profile(settings: Settings) -> Iterator[Check]:
    from intel_pipeline.vendors.profile import EXAMPLE_PROFILE, load_profile, profile_file, saved_profile

    saved, file = None, profile_file(settings)
    with suppress(UserError), open_database(settings).connect() as conn:  # `_database` has said why it is out.
        saved = saved_profile(conn)
    if saved and file != EXAMPLE_PROFILE:
        yield Check("note", "profile", f"{saved.name}, as saved in the console. {file} is not read.")
    elif (profile := saved or load_profile(settings)).is_example:
        yield Check("note", "profile", "Reports are ranked for an example. Write yours in the console, under Setup.")
    else:
        yield Check("ok", "profile", profile.name)


def _programs(settings: Settings) -> Iterator[Check]:
    browser = shutil.which(settings.chromium or "chromium") or shutil.which("chromium-browser")
    yield _optional(
        "browser", browser, "Sources with render=true need Chromium: `apt install chromium`, or set INTEL_CHROMIUM."
    )
    yield _optional(
        "ocr", shutil.which("tesseract"), "Image-only PDFs are reported as unread: `apt install tesseract-ocr`."
    )


def _contact(settings: Settings) -> Iterator[Check]:
    contact = settings.contact
    seen = f"Sites see {contact}" if contact else "Requests name no one, so a site's owner cannot reach you"
    advice = f"{seen}. The SEC demands an e-mail address, and is not asked. Set INTEL_CONTACT to yours."
    yield _optional("contact", f"{seen}." if "@" in contact else None, advice)


def _keys(settings: Settings) -> Iterator[Check]:
    from intel_pipeline.llm.gateway import llm_available
    from intel_pipeline.llm.routes import how_to_price, unpriced_models

    is_set = "Set up. It was not contacted."
    yield _optional(
        "llm",
        is_set * llm_available(settings),
        "No key, so local models and templates do it all. Set OPENAI_API_KEY or GEMINI_API_KEY.",
    )
    yield from (
        Check("problem", "llm", f"{model} has no price. {how_to_price(model)}") for model in unpriced_models(settings)
    )
    yield _optional("slack", is_set * settings.has_slack, "Reports stay in the console. Set INTEL_SLACK_WEBHOOK_URL.")
    if settings.slack_bot_token and not settings.slack_channel:
        yield Check("problem", "slack", "The bot has no channel. Set INTEL_SLACK_CHANNEL.")
    yield _optional(
        "linear",
        is_set * settings.has_linear,
        "No issues are filed. Set INTEL_LINEAR_API_KEY and INTEL_LINEAR_TEAM_ID.",
    )
    yield _optional(
        "e-mail",
        is_set * bool(settings.smtp_host),
        "No runbooks are mailed. Set INTEL_SMTP_HOST and INTEL_OPERATOR_EMAIL.",
    )


def _switches(settings: Settings) -> Iterator[Check]:
    states = settings.model_dump(include=set(Switches.model_fields) - {"env"}) | {
        "scheduler_enabled": settings.scheduling,
        "collection_enabled": settings.collecting,
    }
    off = [f"INTEL_{name.upper()}" for name, is_on in states.items() if not is_on]
    yield _optional(
        "switches", "" if off else "All are on.", f"Off: {', '.join(off)}. Set each to true to switch it on."
    )


def _optional(name: str, found: str | None, advice: str) -> Check:
    return Check("ok", name, found) if found else Check("note", name, advice)
