"""The health audit, incidents and relearning."""
