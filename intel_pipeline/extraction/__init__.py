"""From pages, files and strings to records and values."""
