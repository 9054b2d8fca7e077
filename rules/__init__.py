"""The game's arithmetic: values and a dice source in, frozen results out. Standard library only."""
