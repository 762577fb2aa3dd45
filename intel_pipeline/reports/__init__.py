"""Builds, renders and sends the daily, weekly and monthly reports."""
