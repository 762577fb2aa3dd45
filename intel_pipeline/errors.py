"""The error that the front doors show as one message, with no traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class UserError(Exception):
    """Something the user can mend. The message says what is wrong and what to do."""


class NotFound(UserError):
    """The thing that was asked for by its name or id does not exist."""


class AlreadyDone(UserError):
    """What was asked for holds already, so nothing changed. The console shows it as a notice, and no failure."""


class Unstorable(ValueError):
    """The database's driver refused a value, such as text with a NUL."""


class FieldError(UserError):
    """Input that is refused, with a message for each field at fault. A form shows each beside its field."""

    def __init__(self, **fields: str) -> None:
        super().__init__(" ".join(fields.values()))
        self.fields = fields


@contextmanager
def about(field: str) -> Iterator[None]:
    """What is refused inside is the fault of this field."""
    try:
        yield
    except FieldError:
        raise
    except UserError as error:
        raise FieldError(**{field: str(error)}) from error
