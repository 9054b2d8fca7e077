"""What the campaign remembers: clues, handouts, recaps, charts and search."""
