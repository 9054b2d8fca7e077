"""A small catalog for the rules' own tests."""

from rules.creation import Option

SKILLS = [Option("skill", f"s{n}", f"Skill {n}", stats=("DEX", "WPR"), free=n == 0) for n in range(14)]
PHOBIA = Option("edge", "phobia", "Phobia", True, ("rats",), points=-1, levels=5, phobia=True)
COWARDICE = Option("edge", "cowardice", "Cowardice", points=-3, levels=3)
COURAGE = Option("edge", "courage", "Courage", points=2, levels=3)
SEANCE = Option("discipline", "seance", "Seance", school="Incorporeal")
OPTIONS = [*SKILLS, PHOBIA, COWARDICE, COURAGE, SEANCE]
