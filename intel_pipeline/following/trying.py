"""Tries a platform's tenant, or a government's own page, as a source. Nothing is stored."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import Engine

from intel_pipeline import clock
from intel_pipeline.errors import UserError
from intel_pipeline.extraction import learner
from intel_pipeline.extraction.fit import says_it_is_empty
from intel_pipeline.extraction.learner.vocabulary import MEETING, PROCUREMENT
from intel_pipeline.extraction.text import to_line
from intel_pipeline.following.model import Find, Sample
from intel_pipeline.following.platforms import Role, Tenant
from intel_pipeline.following.walk import SUBJECTS, Visited
from intel_pipeline.governments.places import state_zone
from intel_pipeline.governments.resolve import Buyer
from intel_pipeline.records import RawNotice, Source
from intel_pipeline.settings.models import DEFAULT_EMBEDDING_MODEL
from intel_pipeline.signals.normalise import with_buyers_dates
from intel_pipeline.signals.redact import redact
from intel_pipeline.sources.client import Barred, FetchError
from intel_pipeline.sources.describing import new_source
from intel_pipeline.sources.fetching.addresses import require_public, resolve, same_host, site_of
from intel_pipeline.sources.trial import try_source

SAMPLES = 5
CURRENT = timedelta(days=120)  # Longer than a council's recess.
OWN_PAGE = "its own page"


def require_allowed_host(url: str, named: str | None) -> None:
    """Only the website that a person `named` may be a private address."""
    site = site_of(url)
    if site and not same_host(url, named or ""):
        try:
            require_public(site.host, resolve(site))
        except Barred:
            raise Barred(
                f"{site.host} is a private address, which is asked only if --website or `intel sources add` names it"
            ) from None


def try_tenant(db: Engine, government: Buyer, tenant: Tenant, named: str | None) -> Find:
    """By the first of its connectors that shows current records. A list of bids may be empty."""
    role, title = tenant.platform.role, tenant.platform.title
    finds = []
    for connector, url in tenant.ways():
        try:
            require_allowed_host(url, named)
            source = _source(government, role, connector, url)
            notices = try_source(db, source, SAMPLES)
            if role == "agendas" and not notices:
                notices = try_source(db, source, SAMPLES, clock.today() - CURRENT)
        except (UserError, FetchError) as error:
            finds.append(Find(role, title, url, "failed", str(error).removeprefix(": ")))
            continue
        samples = tuple(_sample(with_buyers_dates(notice, source)) for notice in notices)
        if role == "bids" or any(not one.day or one.day >= clock.today() - CURRENT for one in samples):
            return Find(role, title, url, "new", "" if samples else "it lists nothing now", source, samples)
        finds.append(Find(role, title, url, "stale", f"it shows no agenda of the last {CURRENT.days} days"))
    return min(finds, key=lambda find: find.outcome != "stale")


def try_budget(db: Engine, government: Buyer, url: str, named: str | None) -> Find:
    """A plan with no line about technology is still worth watching for next year's."""
    source = replace(_source(government, "budget", "budget", url), frequency="weekly")
    try:
        require_allowed_host(url, named)
        notices = try_source(db, source, SAMPLES)
    except (UserError, FetchError) as error:
        return Find("budget", OWN_PAGE, url, "failed", str(error).removeprefix(": "))
    return Find("budget", OWN_PAGE, url, "new", "", source, tuple(map(_sample, notices)))


def try_pages(
    government: Buyer, role: Role, pages: Iterable[Visited], model: str = DEFAULT_EMBEDDING_MODEL
) -> Find | None:
    """The page with the newest dated list, else one that says that no bids are open. Lists in doubt come last."""
    finds = [find for page in pages if (find := _try_page(government, role, page, model))]
    sure = [find for find in finds if not find.learned or find.learned.verdict == "sure"]
    return max(sure or finds, key=lambda find: [one.day for one in find.samples[:1]], default=None)


def _try_page(government: Buyer, role: Role, visited: Visited, model: str) -> Find | None:
    learned, source = learner.learn(visited.page, model=model), _source(government, role, "listing", visited.url)
    if learned.verdict != "sure" and role == "bids" and says_it_is_empty(visited.page):
        return Find(role, OWN_PAGE, visited.url, "new", "it lists nothing now", source)
    if not (records := learned.records or learned.sample):
        return None
    dated = sorted(((one.main_date, one.title) for one in records if one.main_date), reverse=True)
    # Menus and lists of forms have no dates, and a department's news is not about the subject.
    words = MEETING if role == "agendas" else PROCUREMENT
    is_about = (role == "agendas" and SUBJECTS[role].search(visited.title)) or any(
        words.search(f"{one.title} {one.text} {one.id} {one.url}") or (role == "bids" and one.deadline)
        for one in records
    )
    if 2 * len(dated) < len(records) or not is_about:
        return None
    samples = tuple(Sample(day, redact(to_line(title))[:200]) for day, title in dated[:SAMPLES])
    detail = f"its newest record is of {dated[0][0]}" if dated[0][0] < clock.today() - CURRENT else ""
    if learned.verdict == "ask":
        detail = f"nothing is stored until its sample is approved in review ({learned.refusal})"
    return Find(role, OWN_PAGE, visited.url, "new", detail, source, samples, learned)


def _source(government: Buyer, role: Role, connector: str, url: str, **config: object) -> Source:
    is_a_state = government.state and government.country in (None, "US")
    zone = government.timezone or (state_zone(government.state or "") if is_a_state else None)
    place = {"state": government.state, "country": government.country, "level": government.level, "timezone": zone}
    name = f"{government.name} {role}"
    return new_source("", connector, url, name=name, buyer=government.name, config=config, **place)


def _sample(notice: RawNotice) -> Sample:
    instant = notice.deadline or notice.published_at
    return Sample(instant.date() if instant else None, redact(to_line(notice.title), notice.contacts)[:200])
