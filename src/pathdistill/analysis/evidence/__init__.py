"""The tests: overlap, network and whole table."""
