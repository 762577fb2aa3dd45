"""Whom each startup should call: finding, ranking, storing and marking its leads."""
