"""The detectors' codes in the reader's language."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

LAYERS = {"reuse": _("Matches"), "generated": _("AI text"), "grammar": _("Grammar"), "coherence": _("Coherence")}

STATES = {
    "not_measured": _("Not measured"),
    "failed": _("Check failed"),
    "withheld": _("Not released yet"),
    "": _("Not run"),
}
WHY_NOT = {
    "too_short": _("The text is too short for this check."),
    "unsupported_language": _("This check does not cover the language of the work."),
    "no_sources": _("There were no sources to compare the work with. That does not mean that it is original."),
    "failed": _("This check stopped with an error. The other results stand. An instructor can run it again."),
    "withheld": _("You will see this when your instructor releases the results."),
}

SHARES = {
    "matched": pgettext_lazy("share of the text", "Matched"),
    "cited": pgettext_lazy("share of the text", "Cited"),
    "self_cited": pgettext_lazy("share of the text", "Self-cited"),
    "original": pgettext_lazy("share of the text", "Original"),
}
KINDS = {"verbatim": _("Verbatim"), "paraphrase": _("Paraphrase"), "translation": _("Translation")}
LABELS = {
    "referenced": _("Referenced, but not in quotation marks"),
    "quoted": _("Quoted, but with no reference"),
}
UNMATCHED = {
    "quotation": _("A quotation with a reference: counted as cited"),
    "bibliography": _("Bibliography: counted as cited"),
    "title_page": _("Title page: not counted"),
    "contents": _("Contents: not counted"),
    "template": _("The assignment's template: not counted"),
    "stock_phrase": _("A stock phrase: not counted"),
}
SEARCHED = {"classmates": _("Classmates' works"), "other_works": _("Other student works")}

FLAGS = {
    "homoglyphs": (
        _("Look-alike letters"),
        _("Letters from another alphabet stand in for ordinary ones. They were put back before matching."),
    ),
    "invisible_characters": (
        _("Invisible characters"),
        _("Characters that do not show lie inside words. They were removed before matching."),
    ),
    "spaced_letters": (_("Spaced-out letters"), _("Words are split into letters. They were joined before matching.")),
    "hidden_text": (_("Hidden text"), _("The file holds white, tiny or hidden text. Only visible text was checked.")),
    "ocr": (_("Read from images"), _("This text was recognised from page images, so it may hold reading errors.")),
    "unread_pages": (
        _("Pages not read"),
        _("These pages could not be read. They were not checked, and do not count as original."),
    ),
}

LINKS = {
    "stem": _("Repeated stem"),
    "derivation": _("Related word"),
    "hyponym": _("Narrower word"),
    "hypernym": _("Broader word"),
    "anaphora": _("Pronoun"),
}
LEVELS = {
    "below": _("Below the typical range"),
    "typical": _("Within the typical range"),
    "above": _("Above the typical range"),
}

LANGUAGES = {
    "ru": _("Russian"),
    "en": _("English"),
    "hy": _("Armenian"),
    "es": _("Spanish"),
    "fr": _("French"),
    "de": _("German"),
}
