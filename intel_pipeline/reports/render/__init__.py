"""One report, three kinds of markup."""
