"""Finding the figures in a pasted stat block. Whatever is not understood is handed back, never guessed at."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

LONGEST = 20_000
UNREAD = "Not understood: "
LABELS = {
    "AGL": "agility|agl|agi",
    "DEX": "dexterity|dex",
    "PCN": "perception|pcn",
    "PER": "personality|per",
    "STA": "stamina|sta",
    "STR": "strength|str",
    "WPR": "will ?power|wpr",
    "EWS": "evil way(?: score)?|ews",
    "fear": "fear(?: modifier| mod| factor| number| rating)?",
    "attack": "(?:number of |no[.] of |# ?)?(?:attacks?(?: score| percentage| chance)?|att|atk)",
    "strike_rank": "strike rank|sr",
    "boxes": "wound box(?:es)?|wounds|wbs?",
    "class": "class(?:es)?",
}
FORMS = ("Corporeal", "Incorporeal", "Gaseous")

_N = r"[0-9]{1,3}+"
_DICE = rf"\(? ?(?:{_N} ?\+ ?)?[0-9]{{0,2}}d{_N}(?: ?\+ ?{_N})? ?\)?(?: ?/ ?{_N})?"
_BRACKETED = rf"(?:{_N}\**+ ?)?[(\[] ?{_N}[%*]* ?[)\]]"
_ABSENT = r"n[/.]?a\b\.?|none\b|nil\b|-++(?! ?[0-9(\[])|\*++(?! ?[0-9/(\[])"
_FORM = rf"(?:{'|'.join(FORMS)}|special|[cigs])\b"
_VALUES = {
    "fear": rf"{_BRACKETED}|[-+]?{_N}",
    "attack": (
        rf"(?:[0-9]{{1,2}}|\*) ?(?:[/;,x×@]|at\b|(?=[ (\[]))? ?(?<![0-9])(?:{_DICE}|{_N} ?%|[(\[] ?{_N} ?%? ?[)\]])"
        rf"|(?:[0-9]{{1,2}}|\*) ?/ ?(?:{_N}|{_ABSENT})|{_DICE}|\(?{_N} ?%\)?|{_N}"
    ),
    "strike_rank": _N,
    "boxes": rf"{_DICE}|{_N}",
    "class": rf"{_FORM}(?: ?(?:[,/&]|and|or) ?{_FORM})*",
}
# The old rating is a fifteenth of the average, which is how "7 105" is told from two unrelated numbers.
_PAIRS = "|".join(f"{rating} ?[ /,] ?{rating * 15}" for rating in range(1, 31))
_ABILITY = rf"{_DICE}|{_BRACKETED}|(?:{_PAIRS})(?![0-9])|{_N}(?! [0-9]+(?![0-9.)]))%?"
_ENDS = r"(?![0-9a-z]|[.,/][0-9]|-[0-9]| ?(?:to|or|[+x×/-]) ?[0-9]| ?[(\[] ?[0-9])\**"
_GAP = r"\.?(?: \([a-z]{2,4}\))?(?P<gap>[ .]*+(?:[:=]|(?<! )-|- |of |is )? ?)"
_FIGURES = {
    key: re.compile(
        rf"(?<![a-z])(?P<label>{label}){_GAP}(?P<value>(?>{_VALUES.get(key, _ABILITY)}){_ENDS}|{_ABSENT})", re.I
    )
    for key, label in LABELS.items()
}
_LABEL = re.compile(rf"(?:{'|'.join(LABELS.values())})[.:]?", re.I)
_CELL = re.compile(rf"{_DICE}|{_BRACKETED}|\S+", re.I)
_SMALL_WORDS = {"of", "the", "a", "an", "and", "in", "from", "de", "la", "von"}
_NO_NAME = re.compile(rf"(?:game |basic )?(?:stat(?:istic)?s?(?: block)?|abilities|{'|'.join(FORMS)})", re.I)


@dataclass(frozen=True)
class Block:
    name: str | None
    figures: dict[str, str]  # as written; one that is marked as absent is left out
    notes: tuple[str, ...]


@dataclass(frozen=True)
class _Find:
    key: str
    value: str
    line: int
    span: tuple[int, int]
    firm: bool  # it stands among figures, and not in a sentence


def read(text: str) -> Block:
    """Raises ValueError where there is no figure at all."""
    if len(text) > LONGEST:
        raise ValueError(f"That is over {LONGEST:,} characters. Give one creature’s stat block at a time.")
    lines = list(_paired(_lines(text)))
    finds = [find for number, line in enumerate(lines) for find in _finds(line, number)]
    if not any(re.search("[0-9]", find.value) for find in finds):
        raise ValueError("There are no figures in that text. A stat block has some such as STR 7 (105) or FEAR 8.")
    figures, notes, used = {}, [], []
    for key in LABELS:
        found = [find for find in finds if find.key == key]
        found = [find for find in found if find.firm] or found
        used += found
        values = list({re.sub(r"[ *]", "", find.value).upper(): find.value for find in found}.values())
        if key == "attack" and len(values) == 2 and values[0].isdigit() and re.fullmatch(rf"{_N} ?%", values[1]):
            values = ["/".join(values)]  # the number of attacks, and then their score
        if len(values) > 1:
            notes.append(f"{found[0].key} is given as {' and as '.join(values)}, so it is left empty.")
        elif values and not re.fullmatch(_ABSENT, values[0], re.I):
            figures[key] = values[0].rstrip("*")
        if len(values) == 1 and "*" in values[0]:
            notes.append(f"{key} is marked with an asterisk ({values[0]}): see the creature’s own text.")
    rest = [_rest(line, [find for find in used if find.line == number]) for number, line in enumerate(lines)]
    name = _take_name(rest, min(find.line for find in used), lines=lines)
    notes += [UNREAD + piece for pieces in rest for piece in pieces]
    return Block(name, figures, tuple(notes))


def _lines(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", re.sub(r"[‐-―−]", "-", text))
    text = re.sub(r"\[/?[a-z]{1,5}\]|</?[a-z]{1,6} ?/?>", " ", text, flags=re.I)  # a forum's or a web page's markup
    text = re.sub(r"(\*\*|__)(?=\w)([^\n*]{1,80}?)\1", r"\2", text)
    lines = (
        "".join(c for c in " ".join(line.replace("|", " ").split()) if c.isprintable()) for line in text.splitlines()
    )
    return [line for line in lines if not re.fullmatch(r"[-=:+ ]{3,}", line)]


def _paired(lines: list[str]) -> Iterator[str]:
    """A line of labels over a line of as many values becomes one line of pairs."""
    at = 0
    while at < len(lines):
        labels = [lines[at]] if _LABEL.fullmatch(lines[at]) else lines[at].split()
        below = lines[at + 1] if at + 1 < len(lines) else ""
        values = [below] if len(labels) == 1 else _CELL.findall(below)
        known = sum(bool(_LABEL.fullmatch(label)) for label in labels)
        if 2 * known > len(labels) == len(values) and re.match(rf"[0-9(\[]|{_ABSENT}", below, re.I):
            yield "; ".join(f"{label.rstrip(':')}: {value}" for label, value in zip(labels, values, strict=True))
            at += 1
        else:
            yield lines[at]
        at += 1


def _finds(line: str, number: int) -> Iterator[_Find]:
    matches = [(key, match) for key, pattern in _FIGURES.items() for match in pattern.finditer(line)]
    rest = line
    for _, match in matches:
        rest = rest.replace(match[0], " ")
    firm = len(matches) > 2 or len(re.findall(r"\b[a-z]{2,}\b", rest)) < 2
    for key, match in matches:
        # In a sentence, "fear 3 times" or "per 2 rounds" is no figure.
        if firm or match["label"].isupper() or ":" in match["gap"] or re.search(r"[(\[]", match["value"]):
            yield _Find(key, match["value"].strip(), number, match.span(), firm)


def _rest(line: str, used: list[_Find]) -> list[str]:
    if not all(find.firm for find in used):
        return [line]  # the sentence may qualify the figure
    pieces, at = [], 0
    for start, end in sorted(find.span for find in used):
        pieces.append(line[at:start])
        at = end
    return [piece.strip(" ,;:/•·-") for piece in [*pieces, line[at:]] if re.search(r"\w", piece)]


def _as_name(text: str) -> str:
    text = text.strip(' #*_=>:"“”([')
    words = text.split()
    titled = all(word[0].isupper() or not word[0].isalpha() or word in _SMALL_WORDS for word in words)
    fits = 0 < len(words) <= 8 and len(text) <= 60 and text[0].isalpha() and not re.search(r"[:!?]|\.$|[0-9]{2}", text)
    return text if fits and (titled or len(words) <= 3) and not _NO_NAME.fullmatch(text) else ""


def _take_name(rest: list[list[str]], first: int, *, lines: list[str]) -> str | None:
    """One that is labelled, or else the heading of the paragraph nearest above the figures."""
    for pieces in rest:
        if pieces and (labelled := re.fullmatch(r"(?:name|creature|monster) ?[:=] ?(.{1,60})", pieces[0], re.I)):
            del pieces[0]
            return labelled[1]
    chosen = None
    for number in range(first, -1, -1):
        if rest[number] and lines[number].startswith(rest[number][0]) and _as_name(rest[number][0]):
            chosen = number
        elif chosen is not None:
            break
    return None if chosen is None else _as_name(rest[chosen].pop(0))
