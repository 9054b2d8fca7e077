"""The demo's six envoys, in d20 figures."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Envoy:
    name: str
    player: str
    profession: str
    stats: tuple[int, ...]  # in the rule set's order
    skills: dict[str, int]
    edges: dict[str, int]
    disciplines: tuple[str, ...] = ()
    weapon: str = ""


CAST = (
    Envoy(
        "Ada Marsh",
        "Priya",
        "Pathologist",
        (11, 12, 13, 9, 12, 16, 13, 14),
        {"Medicine": 10, "Forensics": 8, "Investigation": 6, "Handgun": 3, "First Aid": 8, "Research": 6}
        | {"Science: Chemistry": 7, "Driving": 3, "Language: Latin": 4, "Persuasion": 5},
        {"Phobia: deep water": 2, "Concentration": 1},
        weapon="Light pistol",
    ),
    Envoy(
        "Father Okoro",
        "Sam",
        "Priest",
        (10, 11, 10, 11, 15, 14, 13, 16),
        {"Religion": 10, "Persuasion": 8, "Occult": 7, "Language: Latin": 9, "History": 6, "Psychiatry": 5}
        | {"First Aid": 4, "Legend and Lore": 7, "Charm": 5},
        {"Phobia: fire": 2, "Courage": 1},
        ("Sphere of Protection",),
    ),
    Envoy(
        "Jun Takeda",
        "Alex",
        "Reporter",
        (13, 13, 12, 10, 14, 12, 14, 12),
        {"Journalism": 10, "Photography": 8, "Streetwise": 7, "Stealth": 7, "Driving": 6, "Research": 5}
        | {"Lockpicking": 5, "Charm": 6, "Disguise": 4, "Dodge": 3},
        {"Phobia: the dead": 4, "Information Source: the night desk": 1, "Keen Vision": 1, "Eidetic Memory": 1},
    ),
    Envoy(
        "Wren Halloway",
        "Noor",
        "Medium",
        (12, 10, 13, 8, 15, 12, 15, 15),
        {"Occult": 10, "Hypnotism": 8, "Acting": 8, "Legend and Lore": 8, "Sleight of Hand": 7, "Charm": 7}
        | {"Antiques": 6, "Stealth": 5, "Knife": 2},
        {"Phobia: mirrors": 2, "Flashbacks": 1, "Premonitions": 1},
        ("Seance",),
    ),
    Envoy(
        "Tom Brandt",
        "Chris",
        "Ex-detective",
        (12, 15, 13, 14, 10, 11, 14, 11),
        {"Investigation": 9, "Handgun": 8, "Intimidation": 7, "Streetwise": 7, "Brawl": 6, "Tracking": 5}
        | {"Driving": 6, "Law": 5, "Dodge": 4, "Lockpicking": 5},
        {"Phobia: tight spaces": 1, "Addiction: whisky": 1, "Keen Vision": 1},
        weapon="Heavy pistol",
    ),
    Envoy(
        "Inês Valadão",
        "Robin",
        "Archivist",
        (12, 12, 12, 10, 11, 16, 14, 13),
        {"Research": 10, "History": 9, "Antiques": 7, "Language: Portuguese": 10, "Forgery": 6, "Archaeology": 6}
        | {"Computers": 5, "Climbing": 4, "Swimming": 4},
        {"Phobia: rats": 2, "Curiosity": 1, "Eidetic Memory": 1, "Keen Hearing": 1},
    ),
)
