"""`intel classify`."""

import sys
from itertools import islice
from typing import Annotated

import typer

from intel_pipeline.cli.common import print_jsonl, say
from intel_pipeline.errors import UserError
from intel_pipeline.settings import Settings

app = typer.Typer()

BAD_LINES_NAMED = 20


@app.command("classify")
def classify(
    file: Annotated[
        typer.FileBinaryRead | None, typer.Argument(metavar="[FILE]", help="JSON lines. Default: standard input.")
    ] = None,
) -> None:
    """Read {id, title, text, buyer, codes} lines and print {id, relevant, categories, confidence} for each.

    Uses the local models alone, and stores nothing.
    """
    from intel_pipeline.categorize.classifier import BATCH_SIZE, load_classifier
    from intel_pipeline.categorize.lines import BadLine, Record, read_lines
    from intel_pipeline.logs import progress

    if file is None and sys.stdin.isatty():
        raise UserError("""Give a file or pipe lines in: echo '{"title": "Permit software"}' | intel classify""")
    lines = progress(read_lines(file or sys.stdin.buffer), "Classifying")
    classifier, bad_lines = load_classifier(Settings()), 0
    while batch := list(islice(lines, BATCH_SIZE)):
        for bad in (line for line in batch if isinstance(line, BadLine)):
            bad_lines += 1
            if bad_lines <= BAD_LINES_NAMED:
                say(f"Line {bad.number} was not classified: {bad.reason}.")
        records = [line for line in batch if isinstance(line, Record)]
        answers = classifier.classify([record.document for record in records])
        print_jsonl(
            {"id": record.id, "relevant": answer.relevant, "categories": answer.categories}
            | {"confidence": answer.confidence, "method": answer.method}
            for record, answer in zip(records, answers, strict=True)
        )
    if bad_lines:
        raise UserError(f"{bad_lines:,} of the lines could not be read. All others were classified.")
