"""Who plays, and the ledger and live updates that every other app writes through."""
