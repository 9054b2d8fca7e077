"""Tables to and from CSV, TSV and XLSX. The columns are in docs/import-export.md."""
