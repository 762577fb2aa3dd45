"""Reads what one notice or agenda item says of a purchase."""
