"""The tables of a finished run: editing them, storing them and opening older ones."""
