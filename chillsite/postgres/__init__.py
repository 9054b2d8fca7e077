"""A Postgres cluster of Chill's own, for when DATABASE_URL names none."""
