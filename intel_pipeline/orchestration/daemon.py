"""Dagster's daemon, as a module that this interpreter can run whatever is on PATH."""

from importlib.metadata import entry_points

if __name__ == "__main__":
    entry_points(group="console_scripts")["dagster-daemon"].load()()
