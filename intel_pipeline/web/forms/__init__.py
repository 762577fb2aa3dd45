"""What every form of the console gets without asking: a refusal on its own page, and one effect for a double click.

A form holds `ui.token()`. Its route raises `UserError`, or `FieldError` to name the field, and ends with `done`.
"""
