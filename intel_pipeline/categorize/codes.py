"""What PSC, NAICS, CPV, UNSPSC and NIGP codes say about a notice."""

import re
from collections.abc import Sequence
from typing import TypeVar

Value = TypeVar("Value")

# By prefix, the longest winning: 1 is technology, -1 is something else, and a code not listed is _UNLISTED.
_UNLISTED = -0.5
_FAMILIES: dict[str, dict[float, str]] = {
    "psc": {
        1: "D 7A 7B 7C 7D 7E 7F 7G 7H 7J 7K 70",
        0.5: "5805 J070 L070 N070 W070 U012",
        0: "R 58 63 74 76 J058 J063 N058 N059 N063 U B T 67",
        -1: "A 1 2 3 4 53 59 61 66 8 9 X Y Z S F",
    },
    "naics": {
        1: "5112 5132 517 518 54151",
        0.5: "33411 33421 519 42343 61142",
        0: "33422 33429 33431 5131 5111 5416 54199 54137 56162 23821 8112",
        -1: "11 21 236 237 31 32 331 332 333 336 3344 5417 531 72",
    },
    "cpv": {
        1: "48 72 302 324 325 642 5031 5032 5033",
        0.5: "322 32 35125 3512 34996 3497 4531 516",
        0: "30 35 38 79 75 71 803 805 6371 453",
        -1: "03 09 15 18 33 341 44 45 55 60 77 85 90",
    },
    "unspsc": {
        1: "43 8111 8116 8311 8312",
        0.5: "461716 4511 801015",
        0: "80 81 4617 45 92 86 55",
        -1: "10 11 12 15 25 30 40 41 42 50 7210 7214 76",
    },
    "nigp": {
        1: "204 205 206 207 208 209 920 838 839 91828 91829 91830 91871 93921",
        0.5: "725 726 883 91551 91579",
        0: "915 918 956 958 840 655 680 939 990",
    },
}
_WEIGHTS = {
    scheme: {prefix: weight for weight, prefixes in families.items() for prefix in prefixes.split()}
    for scheme, families in _FAMILIES.items()
}

# Codes that name a government function, by the bundled slugs.
_FUNCTIONS = {
    "psc": {"DJ": "cybersecurity", "7J": "cybersecurity"},
    "unspsc": {"432332": "cybersecurity", "432225": "cybersecurity", "461716": "public-safety"},
    "cpv": {
        "4873": "cybersecurity",
        "4876": "cybersecurity",
        "4818": "health-human-services",
        "48814": "health-human-services",
        "4819": "education-community",
        "4816": "education-community",
        "4844": "finance-budgeting",
        "48451": "finance-budgeting",
        "48445": "service-requests",
        "48450": "workforce-hr",
        "4849": "procurement-grants",
        "48311": "records-meetings",
        "4814": "transportation-mobility",
        "48813": "transportation-mobility",
        "72413": "digital-services",
        "7231": "data-ai",
        "38221": "planning-gis",
        "35125": "public-safety",
    },
}

# The first two digits that each eight-digit scheme uses, which tell most bare codes apart.
_ONLY_CPV = {"03", "09", "16", "18", "19", "33", "34", "35", "37", "38", "63", "65", "66", "75", "79", "98"}
_CPV_TECHNOLOGY = re.compile(r"48[02-9]|481[2-9]|4810{5}|72[02-9]|302|32[2-5]|642|503")
_CODE = re.compile(r"(?:([a-z]+)\s*:\s*)?([a-z0-9]+)", re.IGNORECASE)


def technology_weight(codes: Sequence[str]) -> float:
    """From -1, surely something else, to 1, surely technology. 0 with no codes."""
    weights = [_longest_match(_WEIGHTS[scheme], code, _UNLISTED) for scheme, code in _parse(codes)]
    return (max(weights) + sum(weights) / len(weights)) / 2 if weights else 0.0


def named_functions(codes: Sequence[str]) -> set[str]:
    return {_longest_match(_FUNCTIONS.get(scheme, {}), code, "") for scheme, code in _parse(codes)} - {""}


def _parse(codes: Sequence[str]) -> list[tuple[str, str]]:
    parsed = []
    for written in codes:
        if match := _CODE.match(re.sub(r"^(\d{3})-(\d{2})$", r"\1\2", written.strip())):
            scheme = (match[1] or _guess_scheme(match[2])).lower()
            if scheme in _WEIGHTS:
                parsed.append((scheme, match[2].upper()))
    return parsed


def _guess_scheme(code: str) -> str:
    if not code.isdigit() or len(code) in (2, 4):
        return "psc" if len(code) <= 4 else ""
    if len(code) == 8:
        return "cpv" if code[:2] in _ONLY_CPV or _CPV_TECHNOLOGY.match(code) else "unspsc"
    return {3: "nigp", 5: "nigp", 6: "naics"}.get(len(code), "")


def _longest_match(table: dict[str, Value], code: str, default: Value) -> Value:
    prefixes = (code[:length] for length in range(len(code), 0, -1))
    return next((table[prefix] for prefix in prefixes if prefix in table), default)
