"""The one write path: normalise, redact, tag, resolve buyers and merge."""
