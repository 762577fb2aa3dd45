"""Searches for a government's agendas and bids: on its website, and then where the directories point."""

from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

from sqlalchemy import Connection, Engine, cast, func, select
from sqlalchemy.dialects.postgresql import JSONB, JSONPATH

from intel_pipeline.errors import UserError
from intel_pipeline.extraction.budget_links import budget_link
from intel_pipeline.following import identity, store
from intel_pipeline.following.model import Find, Outcome, Search
from intel_pipeline.following.platforms import Role, Tenant, host_of, key_of, page_key, tenant_at, tenant_shown_by
from intel_pipeline.following.trying import OWN_PAGE, require_allowed_host, try_budget, try_pages, try_tenant
from intel_pipeline.following.walk import SUBJECTS, Visited, Website, is_under, read, walk
from intel_pipeline.governments.registry import read_government
from intel_pipeline.governments.resolve import Buyer
from intel_pipeline.records import Source
from intel_pipeline.sources.client import FetchError, Stopped
from intel_pipeline.sources.fetching.addresses import site_of
from intel_pipeline.sources.registry import list_sources
from intel_pipeline.sources.switch import describe_status, why_all_stopped
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.tables.governments import government_directories

MOST_TENANTS = 10


class CollectionStopped(UserError):
    """No request may leave, so a search would find nothing."""


def search(db: Engine, government: Buyer, website: str | None = None) -> Search:
    """Adds nothing. `website` is one that a person named, and holds for later searches once this one is kept."""
    _require_collecting(db)
    searcher = _Searcher(db, government, website)
    try:
        searcher.run()
    except Stopped as error:
        searcher.found.problem = f"the search was cut short: {error}"
    _require_collecting(db)
    return searcher.found


def _require_collecting(db: Engine) -> None:
    with db.connect() as conn:
        if reason := why_all_stopped(conn):
            raise CollectionStopped(f"No government is searched while {reason}.")


class _Searcher:
    def __init__(self, db: Engine, government: Buyer, website: str | None) -> None:
        self.db, self.government = db, government
        with db.connect() as conn:
            earlier, listed = store.following_of(conn, government.id), read_government(conn, government.id)
            self.leads = _directory_leads(conn, government.id)
            known = [source for source in list_sources(conn) if site_of(source.url)]
            self.lost = store.lost_sources(conn, earlier.sources if earlier else [])
            self.moved_to = store.moved_to(conn, list(self.lost))
        self.named = website or (earlier.website if earlier else None)
        self.found = Search(government, self.named or government.website)
        # A small town's website may be some pages of its county's.
        self.may_be_a_guest = bool(urlsplit(self.found.website or "").path.strip("/"))
        self.domains = set(listed.domains if listed else ())
        self.known = {key_of(source): source for source in known if source.status != "needs_credentials"}
        # A site that a person paused, or that says no, is not asked through another address either.
        self.silent = {host_of(source.url): source for source in known if source.status in ("paused", "blocked")}
        self.seen: set[tuple[str, str]] = set()
        by_slug = {source.slug: source for source in known}
        for find in earlier.finds if earlier else ():
            if source := by_slug.get(find["source"]):
                self.seen.add(key_of(source))
                self.found.finds.append(self._as_known(find["role"], find["platform"], source))

    def run(self) -> None:
        site = self._walk()
        if site:
            self.domains = site.domains
            for tenant in sorted(site.tenants.values(), key=lambda one: not one.platform.connector)[:MOST_TENANTS]:
                self._consider(tenant, is_linked=True)
            for tenant in site.guessed:
                if not self.found.has(tenant.platform.role):
                    self._consider(tenant, is_linked=True, is_guess=True)
        for tenant in self.moved_to[:MOST_TENANTS]:
            self._consider(tenant, is_linked=True)
        for tenant in self.leads[:MOST_TENANTS]:
            if not self.found.has(tenant.platform.role):
                self._consider(tenant, is_linked=False)
        for role in SUBJECTS:
            if site and not self.found.has(role):
                self._consider_pages(role, site)
        if site and not self.found.has("budget"):
            self._consider_budget(site)

    def _walk(self) -> Website | None:
        if not (url := self.found.website):
            return None
        try:
            if stopped := self.silent.get(host_of(url)):
                raise FetchError(f"{stopped.slug} is {stopped.status}, so its site is not asked")
            require_allowed_host(url, self.named)
            home = read(self.db, url)
            if not self.named and not identity.names_it(self.government, home):
                raise FetchError("the page does not name this government")
        except FetchError as error:
            self.found.problem = f"its website, {url}, was not searched: {error}"
            return None
        return walk(self.db, home, self.domains | {host_of(url)}, list(self.silent))

    def _consider(self, tenant: Tenant, is_linked: bool, is_guess: bool = False) -> None:
        if tenant.key in self.seen:
            return
        self.seen.add(tenant.key)
        find = self._judge(tenant, is_linked)
        if find and not (is_guess and find.outcome != "new"):
            said = "; ".join(filter(None, [find.detail, "" if is_linked else "a directory lists it"]))
            self.found.finds.append(find if find.outcome == "barred" else replace(find, detail=said))

    def _judge(self, tenant: Tenant, is_linked: bool) -> Find | None:
        platform, known = tenant.platform, self.known.get(tenant.key)

        def refused(outcome: Outcome, why: str) -> Find:
            return Find(platform.role, platform.title, tenant.url, outcome, why)

        is_its = known and (known.buyer, known.state) == (self.government.name, self.government.state)
        if known and is_its and (platform.connector or known.status == "active"):
            return self._as_known(platform.role, platform.title, known)
        if not platform.connector:
            if evidence := identity.other_owner(self.government, tenant.name, None):
                return refused("not_its", evidence)
            if platform.barred:
                return refused("barred", f"{platform.barred}. {platform.way_in}")
            return refused("unsupported", f"no connector reads it. {platform.way_in}")
        stopped = known or self.silent.get(tenant.name)
        if stopped and stopped.status in ("paused", "blocked"):
            return refused("stopped", f"{stopped.slug} is {stopped.status}, so its site is not asked")
        if not is_under(tenant.url, self.domains):
            try:
                require_allowed_host(tenant.url, self.named)
            except FetchError as error:
                return refused("failed", str(error))
            page = self._read(tenant.url)
            if evidence := identity.other_owner(self.government, tenant.name, page):
                return refused("not_its", evidence)
            if not identity.is_confirmed(self.government, tenant.name, page, self.domains, is_linked):
                return refused("unconfirmed", "nothing shows that it is this government's; `intel sources add` adds it")
        elif self.may_be_a_guest or tenant.name not in host_of(tenant.url):  # The host may serve others too.
            evidence = identity.other_owner(self.government, tenant.name, self._read(tenant.url))
            if evidence:
                return refused("not_its", evidence)
        if known:
            return self._as_known(platform.role, platform.title, known)
        # One tenant may answer at the government's domain and at the platform's.
        finds = self.found.finds
        if any(one.platform == platform.title and one.source and one.source.status == "active" for one in finds):
            return None
        return try_tenant(self.db, self.government, tenant, self.named)

    def _read(self, url: str) -> Visited | None:
        with suppress(FetchError):
            return read(self.db, url)
        return None

    def _consider_pages(self, role: Role, site: Website) -> None:
        pages = [page for page in site.pages if page.is_about(role) and not page.is_of_the_past and self._is_its(page)]
        # Any site may call a page Bids.aspx.
        for tried in self.found.finds:
            if role == tried.role == "bids" and tried.outcome == "failed" and is_under(tried.url, self.domains):
                pages += filter(None, [self._read(tried.url)])
        fresh = []
        for page in pages:
            key = key_of(Source("", "listing", page.url))
            if not (known := self.known.get(key)):
                fresh.append(page)
            elif key not in self.seen:
                self.seen.add(key)
                self.found.finds.append(self._as_known(role, OWN_PAGE, known))
        if self.found.has(role):
            return
        taken = {page_key(find.url) for find in self.found.finds if find.outcome == "new"}
        untried = (page for page in fresh if page_key(page.url) not in taken)
        if find := try_pages(self.government, role, untried, settings_of(self.db).embedding_model):
            self.found.finds = [one for one in self.found.finds if page_key(one.url) != page_key(find.url)] + [find]
        else:
            unread = [(url, why) for url, (subject, why) in site.unread.items() if subject == role]
            self.found.finds += [Find(role, "a linked page", url, "failed", why) for url, why in unread[:1]]

    def _consider_budget(self, site: Website) -> None:
        links = [link for page in site.pages if is_under(page.url, self.domains) for link in page.links()]
        url = budget_link((label, url) for url, label in links if is_under(url, self.domains))
        if url and not (self.may_be_a_guest and identity.other_owner(self.government, host_of(url), self._read(url))):
            key = key_of(Source("", "budget", url))
            if key not in self.known:
                self.found.finds.append(try_budget(self.db, self.government, url, self.named))
            elif key not in self.seen:
                self.found.finds.append(self._as_known("budget", OWN_PAGE, self.known[key]))

    def _is_its(self, page: Visited) -> bool:
        """A platform's page is for its connector, or for nobody."""
        if tenant_at(page.url) or tenant_shown_by(page.markup, page.url):
            return False
        host = host_of(page.url)
        if is_under(page.url, self.domains):
            return not (self.may_be_a_guest and identity.other_owner(self.government, host, page))
        if identity.other_owner(self.government, host, page):
            return False
        return identity.is_confirmed(self.government, host, page, set(), is_linked=True)

    def _as_known(self, role: Role, platform: str, source: Source) -> Find:
        why = describe_status(source.status, source.status_reason) if source.status != "active" else None
        why = why or self.lost.get(source.slug)
        return Find(role, platform, source.url, "stopped" if why else "collected", why or "", source)


def _directory_leads(conn: Connection, government_id: str) -> list[Tenant]:
    path = cast("$[*] ? (@.government_id == $id).address", JSONPATH)
    addresses = func.jsonb_path_query(government_directories.c.listings, path, cast({"id": government_id}, JSONB))
    found = conn.scalars(select(addresses).order_by(government_directories.c.name))
    return [tenant for address in found if site_of(address) and (tenant := tenant_at(address))]
