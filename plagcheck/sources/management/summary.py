"""A report as a few lines for a terminal."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

Report = dict[str, Any]
SOURCES_SHOWN = 5


def summary(report: Report) -> str:
    # Names and titles come from users' files, and must not carry commands to the terminal.
    return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in _lines(report)) + "\n\n"


def _lines(report: Report) -> Iterator[str]:
    if report["status"] == "failed":
        yield f"{report['file']}: not checked ({report['error']['code']}). {report['error']['message']}"
        return
    yield f"{report['file']}: {report['words']:,} words, language {report['language']}"
    for name, (label, describe) in PARTS.items():
        if part := report.get(name):
            if part["status"] == "done":
                first, *rest = describe(part)
            else:
                first, rest = f"{part['status'].replace('_', ' ')}: {part['reason']}", []
            yield f"  {label:<11}{first}"
            yield from (f"{'':<13}{line}" for line in rest)
    if "reuse" in report:
        sizes = [f"{each['name']} ({each['sources']:,} sources)" for each in report["searched"]["collections"]]
        yield f"  {'Searched':<11}{', '.join(sizes) or 'nothing (see --collection)'}; the web was not searched"
    if flags := Counter(flag["code"].replace("_", " ") for flag in report["flags"]):
        yield f"  {'Flags':<11}{', '.join(f'{code} ({count})' for code, count in flags.items())}"


def _reuse(part: Report) -> Iterator[str]:
    yield ", ".join(f"{share:.1%} {name.replace('_', '-')}" for name, share in part["shares"].items())
    for source in part["sources"][:SOURCES_SHOWN]:
        kinds = sorted({match["kind"] for match in part["matches"] if match["source"]["id"] == source["id"]})
        name = source.get("title") or source["name"]
        yield f"{source['share']:6.1%}  {name} ({', '.join([source['language'], *kinds])})"
    if (more := len(part["sources"]) - SOURCES_SHOWN) > 0:
        yield f"and {more} more; --json lists them"


def _generated(part: Report) -> Iterator[str]:
    flagged = sum(fragment["flagged"] for fragment in part["fragments"])
    verdict = "flagged" if part["flagged"] else "not flagged"
    yield f"probability {part['probability']:.0%}, {verdict} ({flagged} of {len(part['fragments'])} fragments flagged)"


def _grammar(part: Report) -> Iterator[str]:
    yield f"suggested corrections: {len(part['corrections'])}"


def _coherence(part: Report) -> Iterator[str]:
    yield f"{part['score']:.2f} of 1"


PARTS = {
    "reuse": ("Reuse", _reuse),
    "generated": ("AI text", _generated),
    "grammar": ("Grammar", _grammar),
    "coherence": ("Coherence", _coherence),
}
