"""A ZIP file: DOCX, ODT, or something that is not a text document."""

import posixpath

from detectors.documents.model import Extraction
from detectors.documents.readers import docx, odt
from detectors.documents.readers.archive import Archive, name_of
from detectors.documents.readers.refusals import locked, unsupported


def read(content: bytes) -> Extraction:
    archive = Archive(content)
    if "_rels/.rels" in archive or "word/document.xml" in archive:
        main = next(iter(docx.related(archive, "", "officeDocument").values()), "word/document.xml")
        if posixpath.dirname(main) in ("xl", "ppt") or name_of(root := archive.xml(main)) != "document":
            raise unsupported("This is a spreadsheet or a presentation, not a text document.")
        return docx.read(archive, main, root)
    if "content.xml" in archive or "encrypted-package" in archive:
        if "META-INF/manifest.xml" in archive and b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise locked()
        return odt.read_parts([archive.xml(name) for name in ("styles.xml", "content.xml") if name in archive])
    raise unsupported("This is an archive, or a document of a kind that cannot be read, such as Apple Pages.")
