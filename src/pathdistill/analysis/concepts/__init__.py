"""From the findings of the tests to concepts."""
