"""Tests on a statistic for every measured gene, with no cut-off."""
