"""Pushes rendered fragments to open pages. See docs/architecture.md."""
