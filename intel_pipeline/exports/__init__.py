"""Stored rows as JSON lines, CSV and XLSX."""
