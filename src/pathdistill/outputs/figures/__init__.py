"""Figures, drawn from Python."""
