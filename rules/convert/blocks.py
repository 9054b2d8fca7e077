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
    "WPR": "will ?power|wpr|will(?=:)",
    "EWS": "evil way(?: score)?|ews",
    "fear": "fear(?: modifier| mod| factor| number| rating)?",
    "attack": "(?:number of |no[.] of |# ?)?(?:attacks?(?: score| percentage| chance)?|att|atk)",
    "strike_rank": "strike rank|sr",
    "boxes": "wound box(?:es)?|wounds|wbs?",
    "class": "class(?:es)?|type(?=:)|forms?(?=:)",
}
FORMS = ("Corporeal", "Incorporeal", "Gaseous")

_N = r"[0-9]{1,3}+"
_DICE = rf"\(? ?(?:{_N} ?\+ ?)?[0-9]{{0,2}}d{_N}(?: ?\+ ?{_N})? ?\)?(?:(?: ?/ ?| or ){_N})?"
_BRACKETED = rf"(?:{_N}\**+ ?)?[(\[] ?(?:av(?:g|erage)?\.? ?)?{_N}[%*]* ?[)\]]"
_AVERAGE = rf"\({_N}\)"
_ABSENT = r"n[/.]?a\b\.?|none\b|nil\b|-++(?! ?[0-9(\[])|\*++(?! ?[0-9/(\[])"
_FORM = rf"(?:{'|'.join(FORMS)}|special|[cigs])\b"
_VALUES = {
    "fear": rf"{_BRACKETED}|\([-+]{_N}\)|[-+]?{_N}",
    "attack": (
        rf"(?:[0-9]{{1,2}}|\*) ?(?:[/;,x×@]|- |at\b|(?=[ (\[]))? ?(?<![0-9])(?:{_DICE}|{_N} ?%|[(\[] ?{_N} ?%? ?[)\]])"
        rf"|(?:[0-9]{{1,2}}|\*) ?/ ?(?:{_N}|{_ABSENT})|{_DICE}|\(?{_N} ?%\)?|{_N}"
    ),
    "strike_rank": _N,
    "boxes": rf"{_DICE}|{_N}",
    "class": rf"{_FORM}(?: ?(?:[,/&]|and|or) ?{_FORM})*",
}
# The old rating is a fifteenth of the average, which is how "7 105" is told from two unrelated numbers.
_PAIRS = "|".join(f"{rating} ?[ /,] ?{rating * 15}" for rating in range(1, 31))
_ABILITY = rf"{_DICE}|{_BRACKETED}|(?:{_PAIRS})(?![0-9])|{_N}(?! [0-9]+(?![0-9.)]))%?"
_ENDS = r"(?![0-9a-z]|[.,/][0-9]|-[0-9]| ?(?:to|or|[+x×/-]) ?[0-9]| ?[(\[] ?\w{0,2}[0-9]| [0-9]+ ?%)\**"
_GAP = r"\.?(?: \([a-z]{2,4}\))?(?P<gap>[ .]*+(?:[:=]|(?<! )-|- |of |is )? ?)"
_FIGURES = {
    key: re.compile(
        rf"(?<![a-z])(?P<label>{label}){_GAP}(?P<value>(?>{_VALUES.get(key, _ABILITY)}){_ENDS}|{_ABSENT})", re.I
    )
    for key, label in LABELS.items()
}
_LABEL = re.compile(rf"(?:{'|'.join(LABELS.values())})[.:]?", re.I)
_CELL = re.compile(rf"{_DICE}|{_BRACKETED}|\S+", re.I)
_SMALL_WORDS = {"of", "the", "a", "an", "and", "in", "from", "by", "to", "on", "with", "that", "de", "la", "von"}
_NO_NAME = re.compile(
    r"(?:(?:game|basic|stat|statistic|block|data|ability|abilities|rating|average|value|score|creature|animal)s?\W*)+"
    rf"|(?:chapter|page|posted|quote|re)\b.*|.*\b(?:{'|'.join(FORMS)})",
    re.I,
)
_ANY_LABEL = rf"(?:{'|'.join(LABELS.values())})\b"


@dataclass(frozen=True)
class Block:
    name: str | None
    figures: dict[str, str]  # as written; one that is marked as absent is left out
    notes: tuple[str, ...]
    dashed_fear: bool  # as in Fear-5, where the dash may be a separator or a minus


@dataclass(frozen=True)
class _Find:
    key: str
    value: str
    line: int
    span: tuple[int, int]
    firm: bool  # it stands among figures, and not in a sentence
    marked: bool  # by a colon or brackets, which a sentence seldom has


def read(text: str) -> Block:
    """Raises ValueError where there is no figure at all."""
    if len(text) > LONGEST:
        raise ValueError(f"That is over {LONGEST:,} characters. Give one creature’s stat block at a time.")
    lines = list(_paired(_lines(text)))
    finds = [find for number, line in enumerate(lines) for find in _finds(line, number)]
    if any(find.firm for find in finds):  # then “victims lose STA 10” is about something else
        finds = [find for find in finds if find.firm or find.marked or find.line == finds[0].line]
    if not any(re.search("[0-9]", find.value) for find in finds):
        raise ValueError("There are no figures in that text. A stat block has some such as STR 7 (105) or FEAR 8.")
    figures, notes, used = {}, [], []
    for key in LABELS:
        found = [find for find in finds if find.key == key]
        found = [find for find in found if find.firm] or found
        used += found
        values = list({re.sub(r"[ *]", "", find.value).upper(): find.value for find in found}.values())
        if key == "attack" and re.fullmatch(rf"{_N}/{_N} ?%", both := "/".join(sorted(values, key=len))):
            values = [both]  # the number of attacks, and then their score
        if len(values) > 1:
            notes.append(f"{found[0].key} is given as {' and as '.join(values)}, so it is left empty.")
        elif values and not re.fullmatch(_ABSENT, values[0], re.I):
            figures[key] = values[0].rstrip("*")
        if len(values) == 1 and "*" in values[0]:
            notes.append(f"{key} is marked with an asterisk ({values[0]}): see the creature’s own text.")
    rest = [_rest(line, [find for find in used if find.line == number]) for number, line in enumerate(lines)]
    name = _take_name(rest, min(find.line for find in used), lines=lines)
    numbers = [find.line for find in used]
    notes += [
        f"“{lines[n]}” stands among the figures. If it begins another creature, give each one by itself."
        for n in range(min(numbers) + 1, max(numbers))
        if n not in numbers and not lines[n - 1] and _as_name(lines[n])
    ]
    notes += [UNREAD + piece for pieces in rest for piece in pieces]
    dashed = any(re.search(r"[a-z]-[0-9]", lines[f.line][slice(*f.span)], re.I) for f in used if f.key == "fear")
    return Block(name, figures, tuple(notes), dashed)


def _lines(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", re.sub(r"[‐-―−]", "-", text))
    text = re.sub(
        r"\[/?[a-z]{1,5}(?:=[^\]\n]{1,30})?\]|</?[a-z]{1,6} ?/?>", " ", text, flags=re.I
    )  # a forum's or a web page's markup
    text = re.sub(r"(\*\*|__)(?=\w)([^\n*]{1,80}?)\1", r"\2", text)
    text = re.sub(r"(?<![\w*)])([*_])([A-Za-z][A-Za-z :]{1,40})\1", r"\2", text)
    lines = (
        "".join(c for c in " ".join(line.replace("|", " ").split()) if c.isprintable()) for line in text.splitlines()
    )
    return [_turned(line) for line in lines if not re.fullmatch(r"[-=:+ ]{3,}", line)]


def _turned(line: str) -> str:
    """Labels go first, and a form that stands alone gets one."""
    pair = rf"({_N}%?) ({_ANY_LABEL})[,;]? ?"
    if re.fullmatch(f"(?:{pair}){{2,}}", line, re.I):
        return re.sub(pair, r"\2 \1; ", line, flags=re.I)
    return f"Class: {line}" if line.title() in FORMS else line


def _paired(lines: list[str]) -> Iterator[str]:
    """A line of labels over a line of as many values becomes one line of pairs."""
    at = 0
    while at < len(lines):
        labels = [lines[at]] if _LABEL.fullmatch(lines[at]) else re.split("[,; ]+", lines[at])
        below, third = (*lines[at + 1 : at + 3], "", "")[:2]
        values = [below] if len(labels) == 1 else _CELL.findall(re.sub("[,;]", " ", below))
        known = sum(bool(_LABEL.fullmatch(label)) for label in labels)
        if 2 * known > len(labels) == len(values) and re.match(rf"[0-9(\[]|{_ABSENT}", below, re.I):
            if len(averages := re.findall(_AVERAGE, third)) == len(values) and not re.sub(_AVERAGE, "", third).strip():
                values, at = list(map(" ".join, zip(values, averages, strict=True))), at + 1
            yield "; ".join(f"{label.rstrip(':')}: {value}" for label, value in zip(labels, values, strict=True))
            at += 1
        elif re.match(_AVERAGE, below) and re.search(rf"{_ANY_LABEL}:? [0-9]{{1,2}}$", lines[at], re.I):
            lines[at + 1] = f"{lines[at]} {below}"  # the line broke between a rating and its average
        else:
            yield lines[at]
        at += 1


def _finds(line: str, number: int) -> Iterator[_Find]:
    matches = [(key, match) for key, pattern in _FIGURES.items() for match in pattern.finditer(line)]
    rest = line
    for _, match in matches:
        rest = rest.replace(match[0], " ")
    firm = len(matches) > 2 or len(re.findall(r"\b[a-z]{2,}\b", rest)) < 2
    if len(matches) == 1 and re.search(r"[A-Za-z]{2}", line[: matches[0][1].start()]):
        firm = False  # as in "Cost: WPR 20"
    for key, match in matches:
        marked = ":" in match["gap"] or bool(re.search(r"[(\[]", match["value"]))
        runs_on = re.match(rf" (?!and\b|{_ANY_LABEL}|mv\b|ips?\b)[a-z]", line[match.end() :])
        # "Fear 3 times" or "per 2 rounds" is no figure.
        if marked or match["label"].isupper() or (firm and not runs_on):
            yield _Find(key, match["value"].strip(), number, match.span(), firm, marked)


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
    fits = (
        0 < len(words) <= 8
        and len(text) <= 60
        and text[0].isalpha()
        and not re.search(r"[:!?]|\.$|[0-9]{3}|[0-9]'", text)
    )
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
