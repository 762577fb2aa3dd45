"""Running it for years: processes, metrics, alerts, retention, backups and erasure."""
