"""Messages to and from the reading process. They are plain data, since that process handles untrusted files."""

import json
import struct
from typing import IO, Any

from detectors.documents.model import Block, BlockKind, Extraction, Flag
from detectors.errors import Refused, Unavailable
from detectors.spans import Span

_LENGTHS = struct.Struct("!QQ")


def send(stream: IO[bytes], header: dict[str, Any], body: bytes = b"") -> None:
    head = json.dumps(header).encode()
    stream.write(_LENGTHS.pack(len(head), len(body)) + head)
    stream.write(body)
    stream.flush()


def receive(stream: IO[bytes]) -> tuple[dict[str, Any], bytes]:
    """Raises EOFError if the other side has gone."""
    head, body = _LENGTHS.unpack(_exactly(stream, _LENGTHS.size))
    return json.loads(_exactly(stream, head)), _exactly(stream, body)


def send_result(stream: IO[bytes], result: Extraction | Refused | Unavailable) -> None:
    if isinstance(result, Refused):
        send(stream, {"refused": [result.code, result.message]})
    elif isinstance(result, Unavailable):
        send(stream, {"unavailable": str(result)})
    else:
        header = {
            "blocks": [(*block.span, block.kind) for block in result.blocks],
            "page_starts": result.page_starts,
            "flags": [(flag.code, flag.start, flag.end, flag.pages, flag.detail) for flag in result.flags],
            "note_marks": result.note_marks,
        }
        send(stream, header, result.text.encode(errors="replace"))


def receive_result(stream: IO[bytes]) -> Extraction | Refused:
    header, body = receive(stream)
    if "unavailable" in header:
        raise Unavailable(header["unavailable"])
    if "refused" in header:
        return Refused(*header["refused"])
    return Extraction(
        body.decode(),
        [Block(Span(start, end), BlockKind(kind)) for start, end, kind in header["blocks"]],
        header["page_starts"],
        [Flag(code, start, end, tuple(pages), detail) for code, start, end, pages, detail in header["flags"]],
        [Span(*mark) for mark in header["note_marks"]],
    )


def _exactly(stream: IO[bytes], size: int) -> bytes:
    data = stream.read(size)
    if len(data) < size:
        raise EOFError
    return data
