"""A night's play: the table, the live sheet, checks, and the log."""
