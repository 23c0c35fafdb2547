"""Tells an archive, a dump or JSON Lines from a single document, and streams its entries."""

import bz2
import gzip
import json
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any, Literal
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from django.utils.translation import gettext as _

from detectors.documents import limits, read
from detectors.documents.batches import ReadAhead
from detectors.errors import Refused
from plagcheck.sources.bulk import catalogue, jsonlines, mediawiki
from plagcheck.sources.bulk.entries import Details, Entry

Kind = Literal["compressed", "zip", "mediawiki", "jsonlines", "document"]

COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b\x08": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}
COMPRESSED_NAME = re.compile(r"\.(gz|bz2|xz)$", re.IGNORECASE)
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
NESTED_SUFFIXES = (*JSON_SUFFIXES, ".xml", ".gz", ".bz2", ".xz")
DUMP = re.compile(r"\s*(<\?xml[^>]*>\s*)?<mediawiki[\s>]")
JSON_OBJECT = re.compile(r'\s*\{\s*"')
JSON_LIST = re.compile(r'\s*\[\s*\{\s*"')
JUNK = re.compile(r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini", re.IGNORECASE)
DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, ParseError, DefusedXmlException, UnicodeError)
ENCRYPTED = 0x1


def is_junk(name: str) -> bool:
    """What operating systems and editors leave beside people's files."""
    return bool(JUNK.fullmatch(name))


def kind_of(stream: IO[bytes], name: str) -> Kind:
    head = _head(stream)
    if head.startswith(tuple(COMPRESSIONS)):
        return "compressed"
    if head.startswith(b"PK"):
        return "zip" if _is_archive(stream, name) else "document"
    start = head.decode(json.detect_encoding(head), errors="ignore")
    if DUMP.match(start):
        return "mediawiki"
    suffix = PurePosixPath(name).suffix.lower()
    return "jsonlines" if suffix in JSON_SUFFIXES or (not suffix and JSON_OBJECT.match(start)) else "document"


def entries(stream: IO[bytes], name: str) -> Iterator[Entry]:
    """Always in the same order. Raises `Refused` where the rest of the file cannot be read."""
    try:
        yield from _entries(stream, Details.of(name), archives=True)
    except (*DAMAGE, OSError) as error:
        if isinstance(error, OSError) and error.errno:  # The disk's fault; bz2 and gzip report damage with no number.
            raise
        raise _damaged(error) from error


def _entries(stream: IO[bytes], details: Details, archives: bool) -> Iterator[Entry]:
    name = details.name
    kind = kind_of(stream, name)
    if kind == "compressed":
        head = _head(stream)
        stream = next(unpack for magic, unpack in COMPRESSIONS.items() if head.startswith(magic))(stream)
        kind, archives = kind_of(stream, name := COMPRESSED_NAME.sub("", name)), False
    if kind == "zip" and archives:
        yield from _members(stream)
    elif kind == "mediawiki":
        yield from mediawiki.entries(stream)
    elif kind == "jsonlines":
        head = _head(stream)
        if JSON_LIST.match(head.decode(encoding := json.detect_encoding(head), errors="ignore")):
            raise Refused("unsupported_format", _("This is one JSON list. Write one object on each line instead."))
        yield from jsonlines.entries(stream, name, encoding)
    else:
        yield Entry(details, partial(_document, stream))


def _members(stream: IO[bytes]) -> Iterator[Entry]:
    archive = open_zip(stream)
    paths = {member: PurePosixPath(member.filename.replace("\\", "/")) for member in archive.infolist()}
    paths = {m: path for m, path in paths.items() if not m.is_dir() and not any(map(is_junk, path.parts))}
    described = catalogue.Catalogue()
    for member in [member for member, path in paths.items() if path.name.lower() == catalogue.NAME]:
        described.add(paths.pop(member).parent, read_member(archive, member))
    nested = {m for m, path in paths.items() if path.suffix.lower() in NESTED_SUFFIXES and not m.flag_bits & ENCRYPTED}
    numbers = {member: number for number, member in enumerate(m for m in paths if m not in nested)}
    documents = ReadAhead(list(numbers), partial(read_member, archive))
    for member, path in paths.items():
        details = described.details(path)
        if member in nested:
            try:
                yield from _entries(archive.open(member), details, archives=False)
            except Refused as refusal:
                yield Entry.refused(details.name, refusal)
            except (*DAMAGE, NotImplementedError) as error:
                yield Entry.refused(details.name, _damaged(error))
        else:
            yield Entry(details, partial(_packed_document, documents, numbers[member]))
    yield from described.unmatched()


def open_zip(stream: IO[bytes]) -> zipfile.ZipFile:
    """Names that are not marked as UTF-8 are UTF-8 from macOS, or cp866 from a Russian Windows."""
    try:
        return zipfile.ZipFile(stream, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(stream, metadata_encoding="cp866")


def _is_archive(stream: IO[bytes], name: str) -> bool:
    """DOCX and ODT are ZIP files too."""
    try:
        return not {"[Content_Types].xml", "mimetype"} & set(open_zip(stream).namelist())
    except (*DAMAGE, NotImplementedError):
        return name.lower().endswith(".zip")
    finally:
        stream.seek(0)


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    limits.check_bytes(member.file_size)
    if member.flag_bits & ENCRYPTED:
        raise Refused("password_protected", _("The archive has a password. Pack the files again without one."))
    try:
        with archive.open(member) as packed:
            return packed.read(member.file_size + 1)
    except (*DAMAGE, NotImplementedError) as error:
        raise _damaged(error) from error


def _packed_document(documents: ReadAhead[zipfile.ZipInfo], number: int) -> str:
    return documents.read(number).text


def _document(stream: IO[bytes]) -> str:
    try:
        return read(stream.read(limits.MAX_BYTES + 1)).text
    except DAMAGE as error:
        raise _damaged(error) from error


def _head(stream: IO[bytes]) -> bytes:
    head = stream.read(1024)
    stream.seek(0)
    return head


def _damaged(error: Exception) -> Refused:
    message = _("The file is damaged or cut short (%(cause)s). Download or pack it again.")
    return Refused("corrupt_file", message % {"cause": str(error)[:200]})
