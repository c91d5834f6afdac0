"""The runner, and the record of a run."""
