"""The report, and the data that it is drawn from."""
