"""What a piece of text looks like, judged by its characters alone."""

import re

LIST_MARKER = re.compile(r"(?:[-*+•◦▪■●○·‣–—\uf020-\uf0ff]|\(?\d{1,3}[.)]|\(?[a-zа-яա-ֆ]\)|\[\d{1,3}\])\s+(?=\S)")
CAPTION = re.compile(
    r"(?i:listing|листинг|fig(?:ure|ura)?|tab(?:le|la|leau|elle)?|abb(?:ildung)?"
    r"|рис(?:унок)?|табл(?:ица)?|նկ(?:ար)?|աղյուսակ)\.? ?\d"
)
_SENTENCE_END = re.compile(r"""[.!?…։:;][\s"'»”“’)\]*_]*(?:\[[^\[\]]{1,30}\])?\Z""")
# Eight plain words in a row: a clause, which code, formulas and table cells do not hold.
_PLAIN_RUN = re.compile(r"(?<!\S)(?:[^\W\d_]{1,30}(?:['’-][^\W\d_]{1,30})?,?\s+){7}[^\W\d_]{2}")
_CODE_LINE = re.compile(
    r"(?m)^[ \t]*(?:(?:def|class) \w+.{0,200}:$|import [\w.]+;?$|from [\w.]+ import |#include\b|>>> |return\b.{0,80};$"
    r"|(?:if|for|while|switch) ?\(.{0,200}[){]$|[{}][;)]{0,2}$|[\w.\[\]]{1,60} [-+*:]?= \S.{0,100}$"
    r"|[\w.:]{1,60}\(.{0,200}\);?$|.{0,100}\w\(.{0,100}\);$|.{0,200}\) ?\{$)"
)
_RELATION = re.compile(r"[=≈≠≤≥∑∫∈⊂⊆→⇒⇔±√]|\\(?:frac|sum|int|begin)")
_LONG_WORD = re.compile(r"[^\W\d_]{4,}")


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-40:]))


def has_clause(text: str) -> bool:
    return bool(_PLAIN_RUN.search(text))


def is_prose(text: str) -> bool:
    """Mostly running sentences, whatever style the author gave them."""
    return len(_PLAIN_RUN.findall(text)) * 8 * 3 > len(text.split())


def is_code_line(line: str) -> bool:
    return bool(_CODE_LINE.match(line)) and not has_clause(line)


def is_code(text: str) -> bool:
    if "\n" not in text or not any(sign in text for sign in "(={"):
        return False
    found = len(_CODE_LINE.findall(text))
    return found >= 2 and found * 2 > text.count("\n") and not is_prose(text)


def is_formula(text: str) -> bool:
    if len(text) > 400 or not _RELATION.search(text):
        return False
    without_commands = re.sub(r"\\\w+", "", text)
    words = sum(len(word) > 1 and word.isalpha() for word in without_commands.split())
    return words < 4 and sum(map(len, _LONG_WORD.findall(without_commands))) < 0.25 * len(text)
