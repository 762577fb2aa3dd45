"""`intel learn`: find the records of a saved listing page."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from intel_pipeline.cli.common import say
from intel_pipeline.errors import UserError
from intel_pipeline.settings.models import ModelSettings

if TYPE_CHECKING:
    from intel_pipeline.extraction.learner import Earlier
    from intel_pipeline.extraction.markup import HtmlPage

app = typer.Typer()


@app.command()
def learn(
    page: Annotated[Path, typer.Argument(metavar="PAGE.html", help="A saved page.")],
    url: Annotated[str, typer.Option(help="The page's address, from which its links start.")],
    before: Annotated[Path | None, typer.Option(metavar="OLD.html", help="The page before a redesign.")] = None,
    before_records: Annotated[
        Path | None, typer.Option(metavar="OLD.json", help="That page's records, as this command prints them.")
    ] = None,
) -> None:
    """Print the verdict on a saved listing page, a sample and, if it is sure, the records and selectors, as JSON."""
    from intel_pipeline.extraction import learner
    from intel_pipeline.extraction.text import web_url

    if not web_url(url):
        raise UserError("--url must be a full address, such as https://example.gov/bids.")
    model = ModelSettings().embedding_model
    learned = learner.learn(_read_page(page, url), _earlier(before, before_records, url, model), model=model)
    if learned.verdict == "ask":
        say(f"Not sure: {learned.refusal}. Compare the sample with the page.")
    elif learned.verdict == "refused":
        say(f"No records: {learned.refusal}.")
    answer = {
        "verdict": learned.verdict,
        "sample": [record.to_json() for record in learned.sample],
        "records": [record.to_json() for record in learned.records],
        "rules": learned.rules and learned.rules.to_json(),
        "proposal": learned.proposal and learned.proposal.to_json(),
        "confidence": round(learned.confidence, 2),
    }
    typer.echo(json.dumps(answer, indent=2))


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None


def _read_page(path: Path, url: str) -> "HtmlPage":
    from intel_pipeline.extraction.markup import parse_page
    from intel_pipeline.extraction.rules import decode_page

    return parse_page(decode_page(_read(path)), url)


def _earlier(page_path: Path | None, records_path: Path | None, url: str, model: str) -> "Earlier | None":
    from intel_pipeline.extraction import learner
    from intel_pipeline.extraction.dates import parse_instant
    from intel_pipeline.extraction.rules import Record

    page = _read_page(page_path, url) if page_path else None
    records = learner.learn(page, model=model).records if page and not records_path else []
    if records_path:
        try:
            stored = json.loads(_read(records_path))
            for row in stored["records"] if isinstance(stored, dict) else stored:
                when = parse_instant(row.get("date"))
                records.append(Record(row["title"].strip(), row.get("url"), day=when.date() if when else None))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise UserError(f'{records_path} must be JSON like {{"records": [{{"title": "..."}}]}}.') from None
    return learner.Earlier(records, page) if records else None
