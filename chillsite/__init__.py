"""Settings, the server, the private database and the commands. Nothing imports this."""
