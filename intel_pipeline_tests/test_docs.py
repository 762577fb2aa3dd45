import re
import runpy
from pathlib import Path

import typer

from intel_pipeline.cli.main import app
from intel_pipeline.settings.inventory import settings_classes, variable_names

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_reference_pages_are_up_to_date():
    pages = runpy.run_path(str(ROOT / "docs" / "generate.py"))["pages"]()
    assert [path.name for path, text in pages.items() if path.read_text("utf-8") != text] == [], "run `make docs`"


def test_every_link_setting_and_command_in_the_docs_exists():
    variables = {
        variable
        for cls in settings_classes()
        for name, field in cls.model_fields.items()
        for variable in variable_names(name, field)
    }
    families = tuple(variable.partition("<")[0] for variable in variables if "<" in variable)
    commands = set(typer.main.get_command(app).list_commands(None))
    for page in PAGES:
        text = page.read_text("utf-8")
        links = re.findall(r"\]\((?!http)([^)#]+)", text)
        assert [link for link in links if not (page.parent / link).exists()] == [], page
        named = set(re.findall(r"INTEL_[A-Z_]+[A-Z]", text)) - variables
        assert [name for name in named if not f"{name}_".startswith(families)] == [], page
        assert set(re.findall(r"(?:`|^)intel ([a-z]+)", text, re.MULTILINE)) <= commands, page


def test_the_interface_page_lists_every_command():
    listed = re.findall(r"[a-z]+", (ROOT / "docs" / "interface.md").read_text("utf-8"))
    assert set(typer.main.get_command(app).list_commands(None)) <= set(listed)
