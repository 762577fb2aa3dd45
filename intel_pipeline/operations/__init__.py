"""Metrics, operational alerts, retention, backup and erasure."""
