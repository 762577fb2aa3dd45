"""How the learner sees a source: a listing, or a connector whose fixed selectors it may stand in for."""

from contextlib import suppress

from sqlalchemy import Row

from intel_pipeline.errors import UserError
from intel_pipeline.extraction.fit import Misfit, fitting_records
from intel_pipeline.extraction.markup import HtmlPage
from intel_pipeline.extraction.rules import Record
from intel_pipeline.records import Source
from intel_pipeline.sources.connectors import connector_for, declared_by
from intel_pipeline.sources.connectors.fallback import FixedSelectors
from intel_pipeline.sources.connectors.listing import Listing, read_page
from intel_pipeline.sources.messages import Reply, Request, WrongShape
from intel_pipeline.sources.staging import SHAPE_ERRORS
from intel_pipeline.sources.trial import recent_window


def falls_back(source: Source | Row) -> bool:
    return issubclass(declared_by(source), FixedSelectors)


def can_learn(source: Source) -> bool:
    return declared_by(source).learns_selectors or falls_back(source)


def list_request(source: Source) -> Request:
    """For the first page of its list."""
    connector = connector_for(source)
    return next(iter(connector.first_requests(recent_window(connector))))


def page_of(source: Source, reply: Reply) -> HtmlPage:
    connector = connector_for(source)
    return connector.list_page(reply) if isinstance(connector, FixedSelectors) else read_page(reply)


def own_records(source: Source, reply: Reply) -> dict[str, Record] | None:
    """What a connector's fixed selectors read, by id. None if they do not fit, or it has none."""
    connector = connector_for(source)
    with suppress(WrongShape, *SHAPE_ERRORS):
        if isinstance(connector, FixedSelectors):
            return dict(connector.own_records(reply))
    return None


def records_on(source: Source, reply: Reply) -> list[Record]:
    """What the source reads on this page as it is set up now. Empty if it cannot."""
    if (own := own_records(source, reply)) is not None:
        return list(own.values())
    rules = Listing(source).rules
    try:
        return fitting_records(rules, page_of(source, reply)) if rules else []
    except (Misfit, UserError, WrongShape):
        return []
