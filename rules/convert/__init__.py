"""From the first edition to the second, and from the second to d20."""
