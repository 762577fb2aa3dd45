"""Contracts, pursuits, and who holds each need at what price."""
