"""The refusals that several readers share."""

from detectors.errors import Refused


def damaged() -> Refused:
    return Refused(
        "corrupt_file", "The file is damaged or incomplete. Open it, save it again as DOCX or PDF, and upload that."
    )


def locked() -> Refused:
    return Refused("password_protected", "The file needs a password. Save a copy without one and upload that.")


def unsupported(what: str = "This kind of file cannot be read.") -> Refused:
    return Refused("unsupported_format", f"{what} Upload a PDF, DOCX, ODT, RTF, DOC, HTML, Markdown or TXT file.")
