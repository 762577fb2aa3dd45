"""Where each command lives and what `intel --help` says of it, so that neither needs the commands loaded."""

from typing import NamedTuple


class Listing(NamedTuple):
    module: str
    summary: str  # The first paragraph of the command's own help. A test compares them.


# In the order of `--help`.
COMMANDS = {
    "demo": Listing(
        "demo", "Run the whole graph on an invented sample, or on a folder of files, and print the digest."
    ),
    "up": Listing("services", "Start Dagster's UI and daemon and the console, and return once they answer."),
    "down": Listing("services", "Stop Dagster, the console and the local database of this home."),
    "serve": Listing(
        "services",
        "Run one service in the foreground, for compose or a service manager. `daemon-check` probes the daemon.",
    ),
    "run": Listing(
        "run", "Collect, normalise and categorise. With no options: all due sources, then analyse and deliver."
    ),
    "import": Listing(
        "importing", "Store, normalise and categorise the notices in a file. Importing it again adds nothing."
    ),
    "analyze": Listing("analyze", "Build clusters and insights as of a day, from what was published up to it."),
    "improve": Listing(
        "analyze", "Learn from the week that holds a day: vendors, categories, keywords, sources and the refit."
    ),
    "backtest": Listing("backtest", "Replay history: how many of the pursuits said to come up within 90 days did?"),
    "report": Listing("report", "Print the daily digest, the weekly synthesis or the monthly brief as of a day."),
    "export": Listing("export", "Print everything stored, relevant or not."),
    "market": Listing("market", "Who holds each need, what buyers paid, by which routes, and what ends."),
    "review": Listing("review", "Work through the one queue of decisions."),
    "correct": Listing(
        "correct", "Correct a signal's category or relevance. It holds through reruns, and trains the weekly refit."
    ),
    "classify": Listing(
        "classify",
        "Read {id, title, text, buyer, codes} lines and print {id, relevant, categories, confidence} for each.",
    ),
    "sources": Listing("sources", "Add, test, pause and repair sources."),
    "incidents": Listing("incidents", "What broke in a source, and what was done about it."),
    "learn": Listing(
        "learn",
        "Print the verdict on a saved listing page, a sample and, if it is sure, the records and selectors, as JSON.",
    ),
    "vendors": Listing("vendors", "See and extend the registry of who sells what."),
    "startups": Listing("startups", "Get a startup's leads to it: by brief, CRM file, calendar or webhook."),
    "insights": Listing("opportunities", "List insights, and see the evidence of one."),
    "opportunities": Listing("opportunities", "Weigh opportunities, and record what was decided."),
    "keywords": Listing("keywords", "See and change what sources search for."),
    "signals": Listing(
        "signals", "Correct a fact, clean stored signals again, undo a merge, or list the rows set aside."
    ),
    "buyers": Listing("buyers", "Merge, part and correct buyers."),
    "pursuits": Listing("pursuits", "Join and part pursuits."),
    "governments": Listing("governments", "The registry of governments, and following them by name."),
    "research": Listing(
        "research", 'Get a cited answer, such as: intel research "Who holds permitting software in Oregon?".'
    ),
    "deliveries": Listing("deliveries", "See what was sent to Slack, Linear, e-mail and webhooks, and send again."),
    "costs": Listing("costs", "Show LLM spend, savings and caps."),
    "users": Listing("users", "Say who may use the console."),
    "tokens": Listing("users", "Give other tools access to the API."),
    "mcp": Listing(
        "mcp", "Serve read-only tools to an AI assistant, by the Model Context Protocol on standard input and output."
    ),
    "leads": Listing("leads", "Whom a startup should call: one row a pursuit, best first."),
    "mark": Listing(
        "leads", "Say what became of a lead, or take that back with `none`. Marks teach the startup's ranking."
    ),
    "doctor": Listing("doctor", "Check the database, models, browser, keys and switches, and say how to mend each."),
    "backup": Listing("operations", "Write everything stored to one file, Dagster's runs and schedules included."),
    "restore": Listing("operations", "Put a backup back. Sending stays off until `intel deliveries resume`."),
    "migrate": Listing(
        "operations", "Bring the database, and Dagster's own, up to this version. Stops this home's services first."
    ),
    "erase": Listing(
        "operations", "Erase a person's details everywhere, raw bodies included, and from whatever is collected later."
    ),
    "prune": Listing(
        "operations", "Delete expired raw bodies, fingerprints and caches now, as the 04:00 UTC schedule does."
    ),
}
