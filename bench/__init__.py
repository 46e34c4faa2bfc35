"""Races oddsmith against its peers: `make bench`, or `python -m bench --help`."""
