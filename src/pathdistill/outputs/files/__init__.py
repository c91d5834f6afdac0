"""The files of a saved result."""
