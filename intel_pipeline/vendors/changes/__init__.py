"""The change tracker: what vendors did, from their own pages and from the news."""
