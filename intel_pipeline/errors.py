"""The error that the front doors show as one message, with no traceback."""


class UserError(Exception):
    """Something the user can mend. The message says what is wrong and what to do."""


class NotFound(UserError):
    """The thing that was asked for by its name or id does not exist."""


class Unstorable(ValueError):
    """The database's driver refused a value, such as text with a NUL."""
