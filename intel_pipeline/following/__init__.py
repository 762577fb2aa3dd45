"""Follows a government by name: finds its agendas and bids, tries them, and adds them as sources."""
