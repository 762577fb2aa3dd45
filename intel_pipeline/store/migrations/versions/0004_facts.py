"""Facts leave the record. What the source stated is told, as well as can be, from what the code inferred."""

import gzip
import io
import json
import re
from datetime import datetime

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

revision = "0004"
down_revision = "0003"

_MOVED = """buyer_id, state, country, level, timezone, published_at, effective_at, deadline, contract_end, signal_type,
stage, intent, vendor, amount_usd, amount_max_usd, amount_original, is_ceiling, tags, entities"""
_LOCAL_DAYS = {
    "published_on": "published_at",
    "effective_on": "effective_at",
    "due_on": "deadline",
    "ends_on": "contract_end",
}

# What each connector stated, and the rules of that time. A value that they explain was inferred.
_STATE_TYPE = """usaspending documents ocds sec_form_d vendor_site grants_gov yc hacker_news product_hunt crunchbase
github usajobs"""
_STATE_LEVEL = "usaspending nyscr ocds grants_gov sam_api sam_extract florida_mfmp ted usajobs"
_NAME_NO_ZONE = "file socrata listing"
_PATTERNS = {
    "award_type": r"(?<!pre-)award|justification|\yresult|^contract$",
    "award_title": r"^\W*(?:notice of (?:contract )?award|(?:contract )?award(?: notice|ed\y| of\y|\s*[:-]))",
    "cancelled": r"(?:^|[-:(*\[]\s*)(?:cancell?ed|withdrawn|suspended(?=\s*[-:)*\]]|$)"
    r"|cancell?ation(?=\s*[-:)*\]]| of\y| notice|$))|\ycancell?ed\W*$|notice of cancell?ation",
    "cancelled_text": r"\y(?:this|the) (?:solicitation|rf[pqi]|bid|notice|requirement|tender)(?: \S+)? (?:is"
    r"|has been)(?: hereby)? cancell?ed|amendment is to cancel (?:the |this )?(?:solicitation|rf[pq])",
    "early": r"\yrfi\y|requests? for (?:information|comments?)|sources?[ -]sought"
    r"|market (?:research|survey|engagement|sounding)|industry day|pre-? ?solicitation|draft (?:rfp|solicitation)"
    r"|prior information|expressions? of interest",
    "standing": r"(?:closing|closes|due|deadline)\W+(?:continuous|ongoing)|open[ -](?:continuous|ended)\y",
    "standing_kind": r"\yrfsq\y|master agreement|as[ -]needed|pre-?qualified|qualified \w+ list|open enrol",
    "currency": r"^([\d.,]+) (?!NTE|MAX|MIN|EST|VAT|MIL)([A-Z]{3})$",
}
_IS_INFERRED_STAGE = """CASE WHEN signal_type NOT IN ('rfp', 'award') OR connector = 'ocds' THEN false
    WHEN stage = 'awarded' THEN kind !~ 'inten(t|tion) to' AND (connector = ANY(:types) OR kind ~ :award_type
        OR lower(title) ~ :award_title OR (kind = '' AND vendor IS NOT NULL AND NOT filled ? 'vendor'))
    WHEN signal_type = 'award' THEN false
    ELSE stage = CASE
        WHEN kind ~ 'cancel' OR lower(title) ~ :cancelled OR lower(left(text, 400)) ~ :cancelled_text THEN 'cancelled'
        WHEN heading ~ :standing OR (due IS NULL AND heading ~ :standing_kind)
            OR due - published_at > interval '365 days' THEN 'standing'
        WHEN heading ~ :early OR kind ~ 'planning|forecast|pipeline|special notice' THEN 'rfi'
        ELSE 'open' END
    END"""

_ISO_TIME = re.compile(rb"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)? ?(?:Z|[+-]\d\d(?::?\d\d)?)\b")
_NAMED_ZONE = re.compile(  # At the end of a cell that holds a date, and not in a description.
    rb"\d\d,? (?:at )?\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])? \(?"
    rb"(?:[ECMP][SD]?T|UTC|GMT|[+-]\d{4}|Eastern|Central|Mountain|Pacific)(?: Time)?\)?[\",;|<\t\r\n]"
)
_STATE_CELL = re.compile(rb"(?:^|[\",;|>\t])([A-Z]{2})(?=[\",;|<\t\r\n])", re.MULTILINE)
# An imported file in a platform's own format was read by that platform's connector.
_FORMATS = {
    "sam_api": rb'"opportunitiesData"',
    "sam_extract": rb"\A.*NoticeId.*Sol#",
    "ted": rb'"publication-number"',
    "ocds": rb'"ocid"',
    "usaspending": rb'"generated_internal_id"',
    "grants_gov": rb'"oppHits"',
    "usajobs": rb'"MatchedObjectDescriptor"',
    "documents": rb"\A%PDF",
}


def upgrade() -> None:
    _create_tables()
    op.execute(f"INSERT INTO facts (version_id, basis, {_MOVED}) SELECT id, '', {_MOVED} FROM notice_versions")
    _keep_answers()
    _read_raw_bodies()
    _keep_what_was_stated()
    op.execute(f"ALTER TABLE notice_versions {', '.join(f'DROP COLUMN {name}' for name in _MOVED.split(','))}")


def _keep_answers() -> None:
    op.execute("""
        INSERT INTO llm_answers (version_id, answered_at, answer)
        SELECT id, coalesce(labelled_at, observed_at), jsonb_strip_nulls(jsonb_build_object(
            'category', CASE WHEN method IN ('llm', 'translated') THEN CASE
                WHEN NOT relevant THEN 'not-relevant' WHEN confidence <= 0.5 AND categories[1] = likeliest AND unfit
                THEN 'none-of-these' ELSE categories[1] END END,
            'certainty', CASE WHEN method IN ('llm', 'translated') THEN CASE
                WHEN confidence >= 0.9 THEN 'high' WHEN confidence >= 0.75 THEN 'medium' ELSE 'low' END END,
            'english_title', extra -> 'english_title',
            'intent', CASE WHEN extra -> 'filled_by_llm' ? 'intent' THEN intent END,
            'vendor', CASE WHEN extra -> 'filled_by_llm' ? 'vendor' THEN vendor END,
            'deadline', CASE WHEN extra -> 'filled_by_llm' ? 'deadline' THEN timezone(timezone, deadline) END,
            'amount', CASE WHEN extra -> 'filled_by_llm' ? 'amount_usd' THEN amount_original END))
        FROM notice_versions LEFT JOIN labels ON version_id = id
        WHERE asked_llm OR extra ?| ARRAY['filled_by_llm', 'english_title']
    """)


def _read_raw_bodies() -> None:
    """A body that is still kept shows its format, the states that it names and the offsets of its times."""
    conn = op.get_bind()
    op.execute("""CREATE TEMP TABLE bodies (hash text PRIMARY KEY, names_zones boolean, format text, states text[])
        ON COMMIT DROP""")
    op.execute("CREATE TEMP TABLE offsets (hash text, at timestamptz, iso text, PRIMARY KEY (hash, at)) ON COMMIT DROP")
    used = "SELECT hash FROM raw_bodies WHERE length(body) > 0 AND hash IN (SELECT raw_hash FROM notice_versions)"
    for body_hash in conn.scalars(sa.text(used)).all():
        packed = conn.scalar(sa.text("SELECT body FROM raw_bodies WHERE hash = :hash"), {"hash": body_hash})
        written, states, names_zones, head, tail = set(), set(), False, b"", b""
        with gzip.open(io.BytesIO(packed)) as body:
            while chunk := body.read(1 << 20):
                head = head or chunk[:20_000]
                states.update(_STATE_CELL.findall(chunk))
                written.update(_ISO_TIME.findall(tail + chunk))
                names_zones, tail = names_zones or bool(_NAMED_ZONE.search(chunk)), chunk[-50:]
        times = json.dumps(sorted(filter(None, map(_iso, written))))
        found = {"hash": body_hash, "names_zones": names_zones, "times": times}
        found["format"] = next((name for name, mark in _FORMATS.items() if re.search(mark, head)), None)
        # Null where any state may have been stated: the file has such a column, or is no plain text.
        may_state_any = re.search(rb"(?i)state|\0", head if head.lstrip()[:1] in b"[{<" else head[:600])
        found["states"] = None if may_state_any else [code.decode() for code in states]
        conn.execute(sa.text("INSERT INTO bodies VALUES (:hash, :names_zones, :format, :states)"), found)
        conn.execute(
            sa.text("""INSERT INTO offsets SELECT :hash, CAST(iso AS timestamptz), iso
                FROM json_array_elements_text(CAST(:times AS json)) iso ON CONFLICT DO NOTHING"""),
            found,
        )
    op.execute("ANALYZE offsets")


def _iso(written: bytes) -> str | None:
    try:
        time = datetime.fromisoformat(re.sub(r" (?=[Z+-])", "", written.decode()))
    except ValueError:
        return None
    return time.isoformat() if abs(int(time.strftime("%z"))) <= 1400 else None


def _time(at: str, bare: str = "00:00") -> str:
    """With the offset that its body gives. A bare date, or a time that named no zone, as a wall-clock time."""
    local, utc = f"timezone(timezone, {at})", f"timezone('UTC', {at})"
    given = "SELECT iso FROM offsets WHERE offsets.hash = raw_hash AND offsets.at"
    return f"""coalesce(
        ({given} = {at}),
        CASE WHEN {local}::time = '{bare}' THEN coalesce(
            ({given} = timezone('UTC', {local}) AND iso LIKE '%+00:00' AND source_zone = 'UTC'),
            to_jsonb({local}) #>> '{{}}' || ' ' || source_zone)
        WHEN is_naive AND {at} <> observed_at AND {at} = date_trunc('milliseconds', {at})
        THEN to_jsonb({utc}) #>> '{{}}' || ' UTC'
        ELSE to_jsonb({utc}) #>> '{{}}' || '+00:00' END)"""


def _keep_what_was_stated() -> None:
    statement = f"""
        WITH old AS (
            SELECT version.*, reader.connector, bodies.states,
                sources.timezone AS source_zone, sources.state AS source_state,
                sources.country AS source_country, sources.level AS source_level, sources.buyer AS source_buyer,
                lower(coalesce(notice_type, '')) AS kind, lower(coalesce(notice_type, '') || ' ' || title) AS heading,
                coalesce(extra -> 'filled_by_llm', '[]') AS filled,
                CASE WHEN NOT coalesce(extra -> 'filled_by_llm', '[]') ? 'deadline' THEN deadline END AS due,
                sources.timezone = 'UTC' AND reader.connector = ANY(:naive) AND NOT names_zones AS is_naive,
                sources.connector = 'file' OR (raw_bodies.hash IS NOT NULL AND keep_until IS NULL) AS is_imported
            FROM notice_versions version JOIN notices ON notices.id = notice_id JOIN sources ON slug = source
            LEFT JOIN bodies ON bodies.hash = raw_hash LEFT JOIN raw_bodies ON raw_bodies.hash = raw_hash,
            LATERAL (SELECT coalesce(CASE WHEN connector = 'file' THEN format END, connector) AS connector) reader
        ), said AS (
            SELECT id, jsonb_strip_nulls(jsonb_build_object(
                'signal_type', CASE WHEN connector = ANY(:types) OR extra ? 'kind' OR signal_type = 'agenda_item'
                    THEN signal_type END,
                'stage', CASE WHEN NOT {_IS_INFERRED_STAGE} THEN stage END,
                'state', CASE WHEN connector = ANY(:levels)
                    OR (connector = 'file' AND (state = ANY(states)) IS NOT false)
                    THEN nullif(state, source_state) END,
                'country', CASE WHEN connector = ANY(:levels) THEN country
                    WHEN connector = 'file'
                        AND (country <> 'US' OR (state IS NULL AND level IS DISTINCT FROM 'federal'))
                    THEN nullif(country, source_country) END,
                'level', CASE WHEN connector IN ('nyscr', 'florida_mfmp') THEN 'state'
                    WHEN connector = 'ocds' THEN coalesce(source_level, 'international')
                    WHEN connector = ANY(:levels) THEN level
                    WHEN url ~ 'nyscr.ny.gov|myfloridamarketplace' AND level = 'state' THEN level END,
                'vendor', CASE WHEN NOT filled ? 'vendor' THEN vendor END,
                'amount', CASE WHEN NOT filled ? 'amount_usd'
                    THEN regexp_replace(amount_original, :currency, '\\1') END,
                'currency', CASE WHEN NOT filled ? 'amount_usd' THEN (regexp_match(amount_original, :currency))[2] END,
                'published_at', CASE WHEN is_imported OR published_at = date_trunc('milliseconds', published_at)
                    THEN {_time("published_at")} END,
                'public_at', {_time("published_at")},
                'effective_at', {_time("effective_at")}, 'contract_end', {_time("contract_end")},
                'deadline', {_time("due", "23:59:59")},
                'source', CASE WHEN is_imported THEN jsonb_build_object(
                    'buyer', source_buyer, 'timezone', source_zone,
                    'state', CASE WHEN state IS NOT NULL THEN source_state END,
                    'country', CASE WHEN country IS NOT NULL THEN source_country END,
                    'level', CASE WHEN level IS NOT NULL THEN source_level END) END
            )) AS stated FROM old
        )
        UPDATE notice_versions SET stated = said.stated, extra = extra - 'filled_by_llm' - 'english_title'
        FROM said WHERE said.id = notice_versions.id"""
    lists = {"types": _STATE_TYPE, "levels": _STATE_LEVEL, "naive": _NAME_NO_ZONE}
    op.get_bind().execute(sa.text(statement), _PATTERNS | {name: words.split() for name, words in lists.items()})


def _create_tables() -> None:
    instant, money = sa.DateTime(timezone=True), sa.Numeric(18, 2)
    op.add_column("notice_versions", _filled("stated", JSONB(), "{}"))
    op.add_column("buyers", sa.Column("basis", sa.Text()))
    op.add_column("labels", _filled("needs", ARRAY(sa.Text()), "{}"))
    op.add_column("labels", _filled("entities", JSONB(), "{}"))
    op.create_table(
        "facts",
        _key("facts", "version_id", "notice_versions"),
        sa.Column("buyer_id", sa.Text(), sa.ForeignKey("buyers.id", name="fk_facts_buyer_id")),
        *(sa.Column(name, sa.Text()) for name in ("state", "country", "level", "stage", "vendor", "amount_original")),
        _filled("timezone", sa.Text(), "UTC"),
        *(sa.Column(name, instant) for name in _LOCAL_DAYS.values()),
        *(
            sa.Column(day, sa.Date(), sa.Computed(f"timezone(timezone, {at})::date", persisted=True))
            for day, at in _LOCAL_DAYS.items()
        ),
        sa.Column("signal_type", sa.Text(), nullable=False),
        _filled("intent", sa.Text(), "unknown"),
        *(sa.Column(name, money) for name in ("amount_usd", "amount_max_usd")),
        _filled("is_ceiling", sa.Boolean(), "false"),
        *(_filled(name, JSONB(), "{}") for name in ("tags", "entities", "origins", "derived_by")),
        sa.Column("basis", sa.Text()),
        sa.PrimaryKeyConstraint("version_id", name="pk_facts"),
    )
    op.create_table(
        "llm_answers",
        _key("llm_answers", "version_id", "notice_versions"),
        sa.Column("answer", JSONB(), nullable=False),
        _filled("answered_at", instant, sa.text("now()")),
        sa.PrimaryKeyConstraint("version_id", name="pk_llm_answers"),
    )
    op.create_table(
        "fact_corrections",
        sa.Column("id", sa.BigInteger(), nullable=False),
        _key("fact_corrections", "notice_id", "notices"),
        sa.Column("field", sa.Text(), nullable=False),
        sa.Column("value", JSONB()),
        sa.Column("corrected_by", sa.Text(), nullable=False),
        _filled("corrected_at", instant, sa.text("now()")),
        sa.PrimaryKeyConstraint("id", name="pk_fact_corrections"),
    )
    for table, column in (("facts", "buyer_id"), ("facts", "basis"), ("fact_corrections", "notice_id")):
        op.create_index(f"ix_{table}_{column}", table, [column])


def _filled(name: str, kind: sa.types.TypeEngine, default: str | sa.TextClause) -> sa.Column:
    return sa.Column(name, kind, nullable=False, server_default=default)


def _key(table: str, name: str, parent: str) -> sa.Column:
    points_at = sa.ForeignKey(f"{parent}.id", name=f"fk_{table}_{name}", ondelete="CASCADE")
    return sa.Column(name, sa.BigInteger(), points_at, nullable=False)
