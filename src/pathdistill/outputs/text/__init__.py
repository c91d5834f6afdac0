"""Paragraphs for a manuscript."""
