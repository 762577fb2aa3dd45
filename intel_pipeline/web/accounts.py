"""Users, sessions, one-time links and tokens. Every secret is stored as a hash."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from typing import Literal

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import Connection, Engine, Row, delete, func, literal, or_, select, update
from sqlalchemy.dialects.postgresql import insert

from intel_pipeline import clock
from intel_pipeline.errors import NotFound, UserError
from intel_pipeline.reads.reader import Reader
from intel_pipeline.store.database import settings_of
from intel_pipeline.store.locks import lock_transaction
from intel_pipeline.store.tables.access import change_log, credentials, saved_searches, sign_in_attempts, users
from intel_pipeline.store.tables.vendors import vendors
from intel_pipeline.vendors.startups import get_startup
from intel_pipeline.web.first_run import begin_first_run

Role = Literal["viewer", "admin", "founder"]

SESSION_LIFE = timedelta(days=14)
LINK_LIFE = timedelta(days=1)
ATTEMPT_WINDOW = timedelta(minutes=15)
MOST_ATTEMPTS_A_NAME = 5
MOST_ATTEMPTS_AN_ADDRESS = 20
SHORTEST_PASSWORD = 10
FIRST_USER = "admin"
_NAME = re.compile(r"(?!\.+$)[\w.@+-]{1,100}")
_SLACK_MEMBER = re.compile(r"[UW][A-Z0-9]{8,30}")


class TooManyAttempts(UserError):
    """Sign-in is refused for a while."""


@dataclass(frozen=True)
class Caller:
    name: str
    role: Role
    startup_id: str | None = None  # A founder's.

    @property
    def sees_internal(self) -> bool:
        """Whether internal signals, every startup and what is derived from them may be shown."""
        return self.role in ("viewer", "admin")

    def sees_startup(self, startup_id: str) -> bool:
        return self.sees_internal or startup_id == self.startup_id

    @property
    def reader(self) -> Reader:
        return Reader(self.sees_internal, self.startup_id)

    @property
    def is_admin(self) -> bool:
        return self.role == "admin"


def add_user(conn: Connection, name: str, role: Role, startup: str | None = None) -> str:
    startup_id = _startup_of(conn, role, startup)
    name = _unused_name(conn, name, startup_id)
    conn.execute(insert(users).values(name=name, role=role, startup_id=startup_id))
    return name


def remove_user(conn: Connection, name: str) -> None:
    name = _known_user(conn, name)
    conn.execute(delete(users).where(users.c.name == name))
    conn.execute(delete(credentials).where(credentials.c.name == name, credentials.c.kind != "token"))
    conn.execute(delete(saved_searches).where(saved_searches.c.owner == name))


def require_other_admin(conn: Connection, name: str) -> None:
    """Before a user stops being an admin. The lock keeps two admins from removing each other at once."""
    lock_transaction(conn, "admins")
    if conn.scalars(select(users.c.name).where(users.c.role == "admin")).all() == [name]:
        raise UserError(f"{name} is the last admin. Make another user an admin first.")


def change_role(conn: Connection, account: Row, role: Role, startup: str | None = None) -> None:
    """Of a row of `list_accounts`. It holds from the next request on."""
    startup_id = _startup_of(conn, role, startup)
    _require_same_sight(conn, account.name, account.kind, startup_id)
    if account.kind == "user" and role != "admin":
        require_other_admin(conn, account.name)
    its = (
        update(users).where(users.c.name == account.name)
        if account.kind == "user"
        else update(credentials).where(credentials.c.kind == "token", credentials.c.name == account.name)
    )
    conn.execute(its.values(role=role, startup_id=startup_id))


def has_password(conn: Connection, name: str) -> bool:
    return bool(conn.scalar(select(users.c.password_hash).where(users.c.name == name)))


def forget_password(conn: Connection, name: str) -> None:
    """The user's sessions and links end, and their next sign-in asks for a new password."""
    name = _known_user(conn, name)
    conn.execute(update(users).where(users.c.name == name).values(password_hash=None))
    conn.execute(delete(credentials).where(credentials.c.name == name, credentials.c.kind.in_(("session", "link"))))


def set_password(conn: Connection, name: str, password: str, keep_session: str = "") -> None:
    """The user's other sessions end."""
    if not SHORTEST_PASSWORD <= len(password) <= 1000:
        raise UserError(f"A password needs at least {SHORTEST_PASSWORD} characters, and at most 1,000.")
    conn.execute(
        update(users)
        .where(users.c.name == _known_user(conn, name))
        .values(password_hash=PasswordHasher().hash(password))
    )
    others = (
        (credentials.c.name == name) & (credentials.c.kind == "session") & (credentials.c.hash != _hash(keep_session))
    )
    conn.execute(delete(credentials).where(others))


def sign_in_link(conn: Connection, name: str) -> str:
    return settings_of(conn).console_link(
        f"/sign-in/link?token={_issue(conn, 'link', _known_user(conn, name), LINK_LIFE)}"
    )


def first_sign_in_link(conn: Connection) -> str | None:
    """Until an admin has signed in or has a password."""
    can_sign_in = or_(users.c.signed_in_at.is_not(None), users.c.password_hash.is_not(None))
    if conn.scalar(select(users.c.name).where(users.c.role == "admin", can_sign_in).limit(1)):
        return None
    conn.execute(insert(users).values(name=FIRST_USER, role="admin").on_conflict_do_nothing())
    conn.execute(delete(credentials).where(credentials.c.kind == "link", credentials.c.name == FIRST_USER))
    return sign_in_link(conn, FIRST_USER)


def create_token(conn: Connection, name: str, role: Role, startup: str | None = None) -> str:
    startup_id = _startup_of(conn, role, startup)
    return _issue(conn, "token", _unused_name(conn, name, startup_id, among_users=False), None, role, startup_id)


def revoke_token(conn: Connection, name: str) -> None:
    if not conn.execute(
        delete(credentials).where(credentials.c.kind == "token", credentials.c.name == name.lower())
    ).rowcount:
        raise NotFound(f"There is no token {name!r}. `intel tokens list` shows them.")


def link_slack(conn: Connection, name: str, member: str | None) -> None:
    """A user has one Slack member at most, and a member one user. None unlinks."""
    name = _known_user(conn, name)
    conn.execute(delete(credentials).where(credentials.c.kind == "slack", credentials.c.name == name))
    if member is None:
        return
    if not _SLACK_MEMBER.fullmatch(member := member.strip().upper()):
        raise UserError("A member's id looks like U012AB3CD. In their Slack profile, choose Copy member ID.")
    if linked := conn.scalar(select(credentials.c.name).where(credentials.c.hash == _hash(member))):
        raise UserError(
            f"{member} is linked to {linked}. Undo that first, under Users or with: intel users slack {linked} --remove"
        )
    conn.execute(insert(credentials).values(hash=_hash(member), kind="slack", name=name))


def list_accounts(conn: Connection) -> list[Row]:
    tokens = select(*credentials.c["kind", "name", "role", "startup_id"]).where(credentials.c.kind == "token")
    people = select(literal("user").label("kind"), *users.c["name", "role", "startup_id"])
    return list(conn.execute(people.union_all(tokens).order_by("name")))


def get_account(conn: Connection, kind: str, name: str) -> Row:
    for account in list_accounts(conn):
        if (account.kind, account.name) == (kind, name):
            return account
    raise NotFound(f"There is no {kind} {name!r}.")


def last_sign_ins(conn: Connection) -> dict[str, datetime]:
    """Of the users who have ever signed in."""
    rows = conn.execute(select(users.c.name, users.c.signed_in_at).where(users.c.signed_in_at.is_not(None)))
    return {row.name: row.signed_in_at for row in rows}


def linked_to_slack(conn: Connection) -> set[str]:
    return set(conn.scalars(select(credentials.c.name).where(credentials.c.kind == "slack")))


def caller_for(conn: Connection, kind: Literal["session", "token", "slack"], secret: str) -> Caller | None:
    is_live = or_(credentials.c.expires_at.is_(None), credentials.c.expires_at > clock.now())
    holder = credentials if kind == "token" else users
    query = select(*holder.c["name", "role", "startup_id"]).select_from(
        credentials.outerjoin(users, users.c.name == credentials.c.name)
    )
    row = conn.execute(query.where(credentials.c.hash == _hash(secret), credentials.c.kind == kind, is_live)).first()
    return _caller(conn, row)


def user_caller(conn: Connection, name: str) -> Caller | None:
    """For a front door that has proved by itself which user is asking."""
    query = select(*users.c["name", "role", "startup_id"]).where(users.c.name == name.strip().lower())
    return _caller(conn, conn.execute(query).first())


def sign_in(db: Engine, name: str, password: str, address: str) -> str | None:
    """A session, or None for a wrong name or password."""
    name = name.strip().lower()[:100]
    if not is_password(db, name, password, address):
        return None
    with db.begin() as conn:
        return _start_session(conn, name)


def is_password(db: Engine, name: str, password: str, address: str) -> bool:
    """The attempt is counted before it is checked."""
    attempt = sign_in_attempts.c
    with db.begin() as conn:
        lock_transaction(conn, "sign in")
        counts = select(func.count().filter(attempt.name == name), func.count().filter(attempt.address == address))
        by_name, by_address = conn.execute(counts.where(attempt.tried_at > clock.now() - ATTEMPT_WINDOW)).one()
        if by_name >= MOST_ATTEMPTS_A_NAME or by_address >= MOST_ATTEMPTS_AN_ADDRESS:
            raise TooManyAttempts("Too many attempts. Try again in 15 minutes.")
        conn.execute(insert(sign_in_attempts).values(name=name, address=address))
        stored = conn.scalar(select(users.c.password_hash).where(users.c.name == name))
    try:
        PasswordHasher().verify(stored or _decoy_hash(), password[:1000])
    except VerificationError:
        return False
    with db.begin() as conn:
        conn.execute(delete(sign_in_attempts).where(attempt.name == name))
    return True


def use_link(conn: Connection, token: str) -> str | None:
    """A session, once."""
    is_valid = (
        (credentials.c.hash == _hash(token)) & (credentials.c.kind == "link") & (credentials.c.expires_at > clock.now())
    )
    name = conn.scalar(delete(credentials).where(is_valid).returning(credentials.c.name))
    return _start_session(conn, name) if name else None


def sign_out(conn: Connection, session: str) -> None:
    conn.execute(delete(credentials).where(credentials.c.hash == _hash(session), credentials.c.kind == "session"))


def log_change(conn: Connection, actor: str, action: str) -> None:
    conn.execute(insert(change_log).values(actor=actor, action=action[:500]))


def _caller(conn: Connection, row: Row | None) -> Caller | None:
    """A founder is nobody once the startup has left the portfolio."""
    if row is None or not row.role:
        return None
    if row.role == "founder" and not conn.scalar(select(vendors.c.portfolio).where(vendors.c.id == row.startup_id)):
        return None
    return Caller(*row)


def _startup_of(conn: Connection, role: Role, startup: str | None) -> str | None:
    if role == "founder" and not startup:
        raise UserError("A founder belongs to one startup. Name it with --startup.")
    if startup and role != "founder":
        raise UserError(f"Only a founder is tied to a startup: the role {role} sees them all.")
    return get_startup(conn, startup).id if startup else None


def _start_session(conn: Connection, name: str) -> str:
    if not conn.scalar(select(users.c.name).where(users.c.role == "admin", users.c.signed_in_at.is_not(None)).limit(1)):
        begin_first_run(conn)
    conn.execute(update(users).where(users.c.name == name).values(signed_in_at=func.now()))
    log_change(conn, name, "signed in")
    return _issue(conn, "session", name, SESSION_LIFE)


def _issue(
    conn: Connection,
    kind: str,
    name: str,
    life: timedelta | None,
    role: Role | None = None,
    startup_id: str | None = None,
) -> str:
    secret = f"intel_{secrets.token_urlsafe(32)}"
    conn.execute(
        insert(credentials).values(
            hash=_hash(secret),
            kind=kind,
            name=name,
            role=role,
            startup_id=startup_id,
            expires_at=life and clock.now() + life,
        )
    )
    return secret


def _known_user(conn: Connection, name: str) -> str:
    if known := conn.scalar(select(users.c.name).where(users.c.name == name.strip().lower())):
        return str(known)
    raise NotFound(f"There is no user {name!r}. `intel users list` shows them.")


def _unused_name(conn: Connection, name: str, startup_id: str | None, among_users: bool = True) -> str:
    """A token may have a user's name: it then shares that user's notifications and caps."""
    name, kind = name.strip().lower(), "user" if among_users else "token"
    if not _NAME.fullmatch(name):
        raise UserError("A name has up to 100 letters, digits and the signs . @ + - _")
    if any((row.kind, row.name) == (kind, name) for row in list_accounts(conn)):
        raise UserError(f"There is a {kind} {name!r} already.")
    _require_same_sight(conn, name, kind, startup_id)
    return name


def _require_same_sight(conn: Connection, name: str, kind: str, startup_id: str | None) -> None:
    for other in list_accounts(conn):
        if other.name == name and other.kind != kind and other.startup_id != startup_id:
            raise UserError(f"The {other.kind} {name!r} may see other things than this {kind}. Choose another name.")


def _hash(secret: str) -> str:
    """These secrets are long and random, so a quick hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


@cache
def _decoy_hash() -> str:
    """An unknown name takes as long to refuse as a wrong password."""
    return PasswordHasher().hash(secrets.token_hex())
