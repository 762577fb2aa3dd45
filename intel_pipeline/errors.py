"""The error that the front doors show as one message, with no traceback."""


class UserError(Exception):
    """Something the user can mend. The message says what is wrong and what to do."""
