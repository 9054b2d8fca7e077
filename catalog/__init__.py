"""The editable tables: site-wide rows, and rows of one campaign."""
