"""The delivery ledger and its channels."""
