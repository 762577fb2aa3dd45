"""People merge two entries of the registry that are one company, and part them again."""

from sqlalchemy import CompoundSelect, Connection, Engine, Row, delete, insert, literal, select

from intel_pipeline.errors import AlreadyDone, NotFound, UserError
from intel_pipeline.market.pursuit_decisions import store_market
from intel_pipeline.market.stored_pursuits import PURSUITS_LOCK
from intel_pipeline.store.analysis_requests import request_analysis
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.vendors import vendor_merges, vendors
from intel_pipeline.vendors.model import Vendor
from intel_pipeline.vendors.registry import get_vendor, list_vendors, update_vendor, vendor_names


def merge_vendors(db: Engine, vendor: str, into: str, by: str) -> tuple[Vendor, Vendor]:
    """Each by its id or name. The first one's names become aliases of the second, which takes its contracts."""
    with db.begin() as conn:
        lock_transaction(conn, PURSUITS_LOCK)
        gone, kept = _find(conn, vendor), _find(conn, into)
        if gone.id == kept.id:
            raise UserError(f"Those are one vendor already: {kept.name}.")
        if gone.portfolio:
            raise UserError(f"{gone.name} is a portfolio startup. Merge {kept.name} into it instead.")
        if earlier := merged_into(conn, gone.id):
            raise UserError(f"{earlier[0].name} was merged into {gone.name}. Undo that first.")
        conn.execute(insert(vendor_merges).values(vendor_id=gone.id, into_id=kept.id, decided_by=by))
        kept = update_vendor(conn, kept, aliases=list(dict.fromkeys([*kept.aliases, gone.name, *gone.aliases])))
        _carry_out(conn, "merged vendors")
    return gone, kept


def unmerge_vendor(db: Engine, vendor_id: str) -> Vendor:
    with db.begin() as conn:
        lock_transaction(conn, PURSUITS_LOCK)
        vendor, into_id = get_vendor(conn, vendor_id), merged_to(conn, vendor_id)
        if into_id is None:
            raise AlreadyDone(f"{vendor.name} is a vendor of its own already.")
        conn.execute(delete(vendor_merges).where(vendor_merges.c.vendor_id == vendor_id))
        kept, its_names = get_vendor(conn, into_id), {vendor.name, *vendor.aliases}
        update_vendor(conn, kept, aliases=[alias for alias in kept.aliases if alias not in its_names])
        _carry_out(conn, "an undone decision")
    return vendor


def merged_to(conn: Connection, vendor_id: str) -> str | None:
    """The id of the vendor that took this one in."""
    return conn.scalar(select(vendor_merges.c.into_id).where(vendor_merges.c.vendor_id == vendor_id))


def merged_into(conn: Connection, vendor_id: str) -> list[Row]:
    """The merges that this vendor took in, each with the other's `name`."""
    query = select(vendor_merges, vendors.c.name).join(vendors, vendors.c.id == vendor_merges.c.vendor_id)
    return list(conn.execute(query.where(vendor_merges.c.into_id == vendor_id).order_by(vendors.c.name)))


def ids_of(vendor_id: str) -> CompoundSelect:
    """Its own, and those of the vendors that it took in."""
    return select(literal(vendor_id)).union(select(vendor_merges.c.vendor_id).filter_by(into_id=vendor_id))


def _find(conn: Connection, typed: str) -> Vendor:
    wanted = merged_to(conn, typed.strip()) or typed.strip()
    if found := next((one for one in list_vendors(conn) if one.id == wanted), vendor_names(conn).resolve(typed)):
        return found
    raise NotFound(f"The registry has no vendor {typed!r}.")


def _carry_out(conn: Connection, reason: str) -> None:
    store_market(conn)
    request_analysis(conn, reason)
