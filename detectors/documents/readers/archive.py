"""The XML parts of a ZIP-based document, unpacked under a limit."""

import io
import zipfile
from collections.abc import Iterator
from functools import lru_cache

from lxml import etree

from detectors.documents import limits
from detectors.documents.readers.refusals import locked

Element = etree._Element


class Archive:
    def __init__(self, content: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        self._parts = {info.filename.replace("\\", "/").lower(): info for info in self._zip.infolist()}
        self._unpacked = 0

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def read(self, name: str) -> bytes:
        info = self._parts[name.lower()]
        if info.flag_bits & 1:
            raise locked()
        # zipfile stops at the size that the archive declares, so the declaration can be trusted.
        self._unpacked += info.file_size
        if self._unpacked > limits.MAX_UNPACKED_BYTES:
            raise limits.too_large(f"The document unpacks to more than {limits.MAX_UNPACKED_BYTES // 2**20} MB.")
        with self._zip.open(info) as part:
            return part.read(info.file_size)

    def xml(self, name: str) -> Element:
        return parse(self.read(name))


def parse(content: bytes) -> Element:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        if "depth" in str(error):
            raise limits.too_deep() from error
        raise
    etree.strip_elements(root, etree.Entity, with_tail=False)
    check_nesting(root)
    return root


def check_nesting(root: Element) -> None:
    level = [root]
    for _ in range(limits.MAX_NESTING):
        level = [child for element in level for child in element if len(child)]
    if level:
        raise limits.too_deep()


@lru_cache(maxsize=1024)
def _local(tag: object) -> str:
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def name_of(element: Element) -> str:
    """The tag without its namespace, which differs between editions of a standard."""
    return _local(element.tag)


def attributes(element: Element) -> dict[str, str]:
    return {_local(name): str(value) for name, value in element.items()}


def descendants(element: Element, name: str) -> Iterator[Element]:
    return element.iter(f"{{*}}{name}")
