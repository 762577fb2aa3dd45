"""The cases that the learner's gate is fitted on, each with its candidates and how right they are."""

import hashlib
import importlib.util
import json
import pickle
import random
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import learner_variants as variants
from support import REPOSITORY, SHARED

from intel_pipeline.extraction.learner import Earlier
from intel_pipeline.extraction.learner.survey import Survey, survey
from intel_pipeline.extraction.markup import parse_page, select_elements
from intel_pipeline.extraction.rules import Record, decode_page
from intel_pipeline_tests.extraction.learner import pages as invented

_spec = importlib.util.spec_from_file_location("score", SHARED.parent / "tools" / "score.py")
_spec.loader.exec_module(scorer := importlib.util.module_from_spec(_spec))

INVENTED = "invented"
# Cases that share a publisher are left out together.
SITES = ("cuyahoga-personnel|cuyahoga-technical", "miami-dade", "cleveland-rta", "uk-", "boston", "north-miami")
BID_CASES = ("bids", "tenders", "bidnet", "rfp", "solicitations", "marketplace")
OTHER_PLATFORM_PAGES = [
    "hyland/sacramento-ca_agenda",
    "hyland/tucson-az_agenda",
    "boarddocs/columbus-schools-oh_meeting",
    "boarddocs/columbus-schools-oh_agenda",
    "legistar-html/charlotte-nc_meeting",
    "civicplus-bids/north-miami-fl_bid-detail",
    "iqm2/creve-coeur-mo_meeting",
    "escribe/bakersfield-ca_meeting",
]
# A change to any other file of `extraction` makes new candidates.
AFTER_THE_SURVEY = ("doubts.py", "gate.py", "meaning.py", "verdicts.py", "__init__.py")


@dataclass
class Case:
    """`group` is `listings`, `redesigns` or `others`. A labelled case is one of the two folders' own, untouched."""

    name: str
    site: str
    group: str
    survey: Survey
    earlier: Earlier | None
    f1: list[float]
    details: list[float]
    is_labelled: bool = False

    @property
    def is_variant(self):
        """Whether something else was put in the place of a real page's list."""
        label = self.name.partition("/")[2]
        return self.site != INVENTED and label not in ("", "before", "alone", "scrambled", "after a listing")


def all_cases(cache):
    code = sorted(Path(REPOSITORY, "intel_pipeline/extraction").rglob("*.py"))
    code = [path for path in code if path.name not in AFTER_THE_SURVEY]
    code += [Path(__file__), Path(variants.__file__), Path(invented.__file__)]
    version = hashlib.sha256(b"".join(path.read_bytes() for path in code)).hexdigest()[:12]

    def cached(name, make, *arguments):
        file = cache / f"{version}-{name}.pickle"
        if not file.exists():
            file.write_bytes(pickle.dumps(list(make(*arguments))))
        return pickle.loads(file.read_bytes())

    folders = [path.parent for path in sorted(SHARED.glob("*listings/*/expected.json"))]
    cases = [case for folder in folders for case in _well_labelled(cached(folder.name, _from_folder, folder))]
    cases += cached("platforms", _from_platforms) + cached(INVENTED, _invented)
    return cases + [twin for case in cases for twin in _with_known_records(case)]


def _with_known_records(case):
    """The same page as a redesign that kept half of its records, as one found the next day does."""
    is_chosen = case.site == INVENTED or case.name.endswith("/decoy")
    if is_chosen and case.group == "listings" and max(case.f1, default=0) == 1:
        records = case.survey.candidates[case.f1.index(1)].records
        earlier = Earlier(records[: len(records) // 2 + 1])
        yield replace(case, name=f"{case.name}, half known", group="redesigns", earlier=earlier)


def _well_labelled(cases):
    """Where the page has more meetings or bids outside the list that was cut out, no label of a variant holds."""
    swapped = [case for case in cases if case.name.endswith(("/news instead", "/another list instead"))]
    listed = [
        {
            tuple(one.records)
            for one in case.survey.candidates
            if len(one.records) > 1
            and not one.objection
            and one.shape["dated"] > 0.8
            and max(one.shape["trade_words"], one.shape["title_is_date"]) > 0.5
        }
        for case in swapped
    ]
    if listed and set.intersection(*listed):
        return [case for case in cases if not case.is_variant]
    return cases


def _site(name):
    name = name.removeprefix("neg-")
    return next((site for site in SITES if name.startswith(tuple(site.split("|")))), name)


def _case(name, site, page, wanted, earlier=None):
    found, f1, details = survey(page, earlier), [], []
    for candidate in found.candidates:
        got = [record.to_json() for record in candidate.records]
        can_pass = 0.5 * len(wanted) <= len(got) <= 2 * len(wanted)
        pairs = scorer.pair_up(wanted, got) if can_pass and _share_titles(wanted, got) else []
        f1.append(2 * len(pairs) / (len(wanted) + len(got)))
        right = sum(row[key] == match[key] for row, match in pairs for key in ("url", "date"))
        details.append(right / max(1, 2 * len(pairs)))
    group = "others" if not wanted else "redesigns" if earlier else "listings"
    return Case(name, site, group, found, earlier, f1, details)


def _share_titles(wanted, got):
    """A quick look that saves pairing two long lists which have nothing in common."""
    some = wanted[:: -(-len(wanted) // 4)]
    return any(scorer.same_title(row["title"], other["title"]) for row in some for other in got)


def _earlier(rows, page):
    days = [row["date"] and date.fromisoformat(row["date"]) for row in rows]
    return Earlier([Record(row["title"], row["url"], day=day) for row, day in zip(rows, days, strict=True)], page)


def _read(path, url):
    return parse_page(decode_page(path.read_bytes()), url)


def _from_folder(folder):
    name, site, rng = folder.name, _site(folder.name), random.Random(folder.name)
    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    page, wanted, earlier = _read(folder / "page.html", expected["url"]), expected["records"], None
    if (folder / "before.html").exists():
        before = json.loads((folder / "before.json").read_text("utf-8"))
        old_page = _read(folder / "before.html", before["url"])
        earlier = _earlier(before["records"], old_page)
        yield _case(f"{name}/before", site, old_page, before["records"])
    real = _case(name, site, page, wanted, earlier)
    yield replace(real, is_labelled=True)
    if earlier:
        yield replace(real, name=f"{name}/alone", group="listings", earlier=None)
    if not wanted:
        old_page = parse_page(invented.LISTINGS["table"](invented.bids()), invented.URL)
        old = rng.choice([_rows(invented.bids()), [{"title": "Board Meeting", "url": "/1", "date": None}]])
        yield replace(real, name=f"{name}/after a listing", earlier=_earlier(old, old_page))
    if len(wanted) <= 30:
        yield _case(f"{name}/scrambled", site, parse_page(variants.scrambled(page, rng), page.base_url), wanted)
    if max(real.f1, default=0) >= scorer.PAGE_PASS_F1:
        rules = real.survey.candidates[real.f1.index(max(real.f1))].rules
        frame = variants.Frame(page, select_elements(rules.rows, page.root))
        for label, content, records, old in _variants(wanted, any(word in name for word in BID_CASES), rng):
            new_page = parse_page(frame.holding(content), page.base_url)
            yield _case(f"{name}/{label}", site, new_page, records, old and _earlier(old, page))


def _variants(wanted, are_bids, rng):
    """A label, what takes the list's place, its records, and the earlier records."""
    by_date = sorted(wanted, key=lambda row: row["date"] or "")
    near = date.fromisoformat(by_date[-1]["date"] or "2024-05-06")
    some, few = wanted[: rng.randint(4, 10)], wanted[: rng.randint(1, 2)]
    old, new = by_date[: len(wanted) // 2 + 1], by_date[len(wanted) // 2 :][-8:]

    def beside(records, decoy):
        return "".join(rng.sample([variants.restyled(records, are_bids, rng), decoy], 2))

    def other(*kinds):
        return variants.other_list(rng.choice(kinds or list(variants.OTHER_LISTS)), near, rng)

    yield "decoy", beside(some, other()), some, None
    yield "redesigned", beside(new, rng.choice(["", other()])), new, old
    yield "few rows", variants.restyled(few, are_bids, rng), few, rng.choice([None, few + old])
    yield "news instead", other("news"), [], rng.choice([None, wanted])
    yield "another list instead", other("staff", "documents", "events", "jobs"), [], rng.choice([None, wanted])
    if are_bids:
        gone = f"<p>{rng.choice(variants.GONE)}</p>"
        yield "awards instead", variants.awards(some, near, rng), [], wanted
        yield "moved, with awards", gone + variants.awards(some, near, rng), [], wanted
        yield "moved, with awards, alone", gone + variants.awards(some, near, rng), [], None
        if len(wanted) > 3:
            content = variants.restyled(new, True, rng) + variants.awards(old[:-1][:10], near, rng)
            yield "above awards", content, new, rng.choice([None, old])


def _from_platforms():
    for name in OTHER_PLATFORM_PAGES:
        page = _read(SHARED / "platforms" / f"{name}.html", "https://example.org/")
        yield _case(name, _site(name.partition("/")[2].partition("_")[0]), page, [])


def _rows(bids):
    return [
        {"title": bid.title, "url": f"https://www.alderfalls.example.org{bid.href}", "date": str(bid.due)}
        for bid in bids
    ]


def _invented():
    old = _earlier(_rows(invented.bids()), parse_page(invented.LISTINGS["table"](invented.bids()), invented.URL))
    for number, (name, build) in enumerate(invented.LISTINGS.items()):
        bids = invented.bids(3 + number % 6, start=number % 7)
        case = _case(f"{INVENTED}/{name}", INVENTED, parse_page(build(bids), invented.URL), _rows(bids))
        yield case
        if number % 3 == 0:
            yield replace(case, name=f"{case.name}/redesigned", group="redesigns", earlier=old)
    for name, markup in invented.NOT_LISTINGS.items():
        yield _case(f"{INVENTED}/{name}", INVENTED, parse_page(markup, invented.URL), [])
