"""`intel users` and `intel tokens`."""

import sys
from typing import Annotated

import typer

from intel_pipeline.cli.common import home_database, operator, print_table, say
from intel_pipeline.errors import UserError
from intel_pipeline.web import accounts

app = typer.Typer()
users = typer.Typer(no_args_is_help=True, help="Say who may use the console.")
tokens = typer.Typer(no_args_is_help=True, help="Give other tools access to the API.")
app.add_typer(users, name="users")
app.add_typer(tokens, name="tokens")

Name = Annotated[str, typer.Argument(metavar="NAME")]
Role = Annotated[
    accounts.Role | None, typer.Option(case_sensitive=False, help="Default: viewer, or founder with --startup.")
]
Startup = Annotated[str | None, typer.Option(metavar="NAME", help="The one startup that a founder sees.")]


@users.command()
def add(
    name: Name,
    role: Role = None,
    password_stdin: Annotated[
        bool, typer.Option("--password-stdin", help="Read a password from standard input.")
    ] = False,
    startup: Startup = None,
) -> None:
    """Add a user, and print a one-time sign-in link. They choose a password in the console."""
    role = _role(role, startup)
    with home_database().begin() as conn:
        name = accounts.add_user(conn, name, role, startup)
        if password_stdin:
            accounts.set_password(conn, name, sys.stdin.readline().rstrip("\r\n"))
        accounts.log_change(conn, operator(), f"added the {role} {name}")
        say(f"Added {name} as {role}. This link signs them in once, within a day:")
        typer.echo(accounts.sign_in_link(conn, name))


@users.command()
def link(
    name: Name,
    reset: Annotated[
        bool, typer.Option("--reset", help="For a forgotten password: end it, and their sessions.")
    ] = False,
) -> None:
    """Print a new one-time sign-in link."""
    with home_database().begin() as conn:
        if reset:
            accounts.forget_password(conn, name)
            accounts.log_change(conn, operator(), f"reset the password of {name}")
        elif accounts.has_password(conn, name.strip().lower()):
            say("Their password stays, and changing it asks for it. If it is forgotten, add --reset.")
        typer.echo(accounts.sign_in_link(conn, name))
        accounts.log_change(conn, operator(), f"made a sign-in link for {name}")


@users.command()
def slack(
    name: Name,
    member: Annotated[str | None, typer.Argument(metavar="MEMBER_ID", help="Such as U012AB3CD.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Undo the link.")] = False,
) -> None:
    """Link a member of the Slack workspace to a user, so that /intel shows them what that user may see."""
    if remove == bool(member):
        raise UserError("Give either the member's id or --remove.")
    change = f"{name} to the Slack member {member}" if member else f"{name} to no Slack member"
    with home_database().begin() as conn:
        accounts.link_slack(conn, name, member or None)
        accounts.log_change(conn, operator(), f"linked {change}")
    typer.echo(f"Linked {change}.")


@users.command()
def remove(name: Name) -> None:
    """Remove a user, and end their sessions."""
    with home_database().begin() as conn:
        accounts.remove_user(conn, name)
        accounts.log_change(conn, operator(), f"removed the user {name}")
    typer.echo(f"Removed {name}.")


@users.command("list")
@tokens.command("list")
def list_accounts() -> None:
    """Show users and tokens."""
    with home_database().connect() as conn:
        print_table(["kind", "name", "role", "startup"], accounts.list_accounts(conn))


@tokens.command()
def create(name: Name, role: Role = None, startup: Startup = None) -> None:
    """Print a new bearer token. Only its hash is stored, so it cannot be shown again."""
    role = _role(role, startup)
    with home_database().begin() as conn:
        token = accounts.create_token(conn, name, role, startup)
        accounts.log_change(conn, operator(), f"created the {role} token {name}")
    typer.echo(token)


@tokens.command()
def revoke(name: Name) -> None:
    """End a token's access."""
    with home_database().begin() as conn:
        accounts.revoke_token(conn, name)
        accounts.log_change(conn, operator(), f"revoked the token {name}")
    typer.echo(f"Revoked {name}.")


def _role(role: accounts.Role | None, startup: str | None) -> accounts.Role:
    return role or ("founder" if startup else "viewer")
