"""Under blind marking, the work's own text must not name its authors either."""

import re
from functools import partial
from itertools import permutations

from detectors.spans import Span, inside, union
from plagcheck.reports.stored import Json, holders, measured
from plagcheck.submissions.models import Submission

MASK = "█"
_LETTERS = r"[^\W\d_]+"


def blinded(report: Json, submission: Submission) -> Json:
    """Masks the title page, and the authors' names elsewhere, character for character so that offsets hold."""
    names = names_of(submission)
    text = report["text"]
    title_page = [Span(one["start"], one["end"]) for one in report.get("blocks", ()) if one["kind"] == "title_page"]
    hidden = union([*title_page, *(Span(*found.span()) for found in names.finditer(text))])
    parts, done = [], 0
    for start, end in hidden:
        parts += [text[done:start], _mask(text[start:end])]
        done = end

    unnamed = partial(without, names)
    result = report | {"text": "".join(parts) + text[done:]}
    result["flags"] = [flag | {"detail": unnamed(flag.get("detail") or "")} for flag in report.get("flags", ())]
    for detector in ("generated", "coherence"):
        if findings := measured(report, detector):
            sections = [section | {"title": unnamed(section["title"])} for section in findings["sections"]]
            result[detector] = findings | {"sections": sections}
    if grammar := measured(report, "grammar"):
        corrections = [
            correction | {"original": _mask(correction["original"]), "replacement": MASK, "message": ""}
            if inside(Span(correction["start"], correction["end"]), hidden) and correction["original"]
            else correction
            for correction in grammar["corrections"]
        ]
        result["grammar"] = grammar | {"corrections": corrections}
    if reuse := measured(report, "reuse"):
        matches = []
        for match in reuse["matches"]:
            first, *others = (one | {"excerpt": one["excerpt"] and unnamed(one["excerpt"])} for one in holders(match))
            matches.append(match | {"source": first, "also_in": others})
        result["reuse"] = reuse | {"matches": matches}
    return result


def without(names: re.Pattern[str], words: str) -> str:
    return names.sub(lambda found: _mask(found[0]), words)


def _mask(words: str) -> str:
    return re.sub(r"\S", MASK, words)


def names_of(submission: Submission) -> re.Pattern[str]:
    """Two or three parts of a name in any order, or one beside initials. One word alone may be an ordinary word."""
    forms = []
    for name in [submission.author_name, *(author.name for author in submission.authors.all())]:
        words = [word for word in re.findall(_LETTERS, name) if len(word) > 1][:4]
        forms += [r"[\s,-]{1,4}".join(order) for size in (4, 3, 2) for order in permutations(words, size)]
        for word, other in permutations(words, 2):
            initials = rf"(?-i:{other[0].upper()})\.(?: ?[^\W\d_]\.)?"
            forms += [rf"{initials} ?{word}", rf"{word},? {initials}"]
    forms += [re.escape(author.email) for author in submission.authors.all() if author.email]
    # Longer forms first, or a full name would lose only two of its three parts.
    choices = "|".join(sorted(forms, key=lambda form: -form.count("{1,4}")))
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)" if forms else r"\A(?!)", re.IGNORECASE)
