"""Shared code never tests a connector by its name, nor an error by its wording."""

import ast
import re
from pathlib import Path

import pytest

import intel_pipeline

PACKAGE = Path(intel_pipeline.__file__).parent
BY_NAME = re.compile(r"\bconnector(\.name)? (==|!=|(not )?in) (['(\[{]|[\w.]*(_[A-Z]+|\.name)\b)|platform\.name [=!]=")
BY_WORDING = re.compile(r"(in|==) str\((error|failure)|^str\((error|failure)[\w.]*\).*\.(starts|ends)with\(")


def offences(code):
    tests = (ast.unparse(node) for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Compare | ast.Call))
    return [test for test in tests if BY_NAME.search(test) or BY_WORDING.search(test)]


@pytest.mark.parametrize(
    "code",
    [
        'source.connector == "listing"',
        "source.connector != registry.FILE_CONNECTOR",
        "source.connector == Listing.name",
        "signal.connector in _DIRECTORIES",
        '"NUL" in str(error)',
        'str(error).startswith("There is no ")',
    ],
)
def test_the_guard_sees_each_kind(code):
    assert offences(code)


def test_the_source_has_none():
    paths = set(PACKAGE.rglob("*.py"))
    assert [(path.name, found) for path in paths for found in offences(path.read_text())] == []
