"""Which Armenian a source is written in."""

from detectors.language.identify import identify

SAMPLE = 20_000


def variety_of(text: str, language: str | None = None) -> str:
    """Empty for a text in any other language."""
    if (language or identify(text[:SAMPLE])) != "hy":
        return ""
    from detectors.language.armenian import variety  # Most imports never need its model.

    return variety(text[:SAMPLE])
