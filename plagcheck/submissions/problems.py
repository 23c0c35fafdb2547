"""What to tell a user about a work that was not checked, in their language."""

from typing import get_args

from django.utils import translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from detectors.errors import RefusalCode
from plagcheck.submissions.models import Submission

OF_THE_FILE = get_args(RefusalCode)
ADVICE = {
    "unsupported_format": _("This kind of file cannot be checked. Save the work as PDF or DOCX and upload that."),
    "password_protected": _("The file is protected by a password. Save a copy without one and upload that."),
    "corrupt_file": _("The file is damaged. Open it, save a new copy and upload that."),
    "no_text": _("No text could be read from the file. Upload the document itself, or paste its text."),
    "too_large": _("The work is too large to check. Compress its pictures or split it into parts."),
    "check_failed": _(
        "The check stopped unexpectedly each time it was tried. Your file is stored. "
        "Upload it in another format, or ask your instructor to check it again."
    ),
    "file_missing": _("The stored file cannot be found. Upload it again, and tell the site's administrator."),
    "unavailable": _(
        "Your work is stored, but the server cannot check it just now. It will try again by itself; "
        "you need not upload again."
    ),
    "disk_full": _(
        "Your work is stored, but the server's disk is full. The check will go on when there is space; "
        "you need not upload again."
    ),
}
IN_BRIEF = {
    "unsupported_format": _("This kind of file is not supported."),
    "password_protected": _("The file is protected by a password."),
    "corrupt_file": _("The file is damaged."),
    "no_text": _("No text could be read."),
    "too_large": _("The file is too large."),
}


def refusal(code: str, message: str) -> str:
    """Readers word their refusals in English. One with no translation gets its gist in the user's language first."""
    translated = gettext(message)
    if translated != message or translation.get_language() == "en" or code not in IN_BRIEF:
        return translated
    return f"{IN_BRIEF[code]} ({message})"


def in_english(code: str) -> str:
    with translation.override("en"):
        return str(ADVICE[code])


def advice(work: Submission) -> str:
    return str(ADVICE.get(work.error_code, work.error_message))
