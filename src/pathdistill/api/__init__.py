"""The public functions that analyse genes. Each is a thin call of the one runner."""
