"""Which categories and keywords really moved, apart from changes in what we happened to collect."""
