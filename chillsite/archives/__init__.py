"""One campaign as one file. The format is in docs/import-export.md."""
