"""Builds files in each format, for benchmarks and tests."""

import io
import random
import zipfile
from collections.abc import Mapping
from html import escape

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
ODF = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in [*((n, n) for n in ("office", "text", "style", "table")), ("fo", "xsl-fo-compatible")]
)
WORD_STYLES = """
<w:style w:type="paragraph" w:default="1" w:styleId="a"><w:name w:val="Normal"/></w:style>
<w:style w:type="paragraph" w:styleId="1"><w:name w:val="heading 1"/><w:basedOn w:val="a"/>
  <w:pPr><w:outlineLvl w:val="0"/></w:pPr><w:rPr><w:b/><w:sz w:val="32"/></w:rPr></w:style>
<w:style w:type="character" w:styleId="ghost"><w:name w:val="Ghost"/><w:rPr><w:color w:val="FFFFFF"/></w:rPr></w:style>
"""

_FUNCTION_WORDS = "the of and to in a is that for it as was with by on not are from or which".split()
_NOUNS = """river street water cellar quarter surveyor railway embankment meadow spring harvest village channel bridge
    mill garden market school winter engineer council map pipe storm valley forest field road tower harbour island
    teacher letter window family history method result question number language machine animal picture doctor""".split()


def invented_text(words: int, seed: int = 0) -> str:
    """Paragraphs of random words in the proportions of English. Two seeds share no passage."""
    rng = random.Random(str(seed))
    vocabulary = _FUNCTION_WORDS * 2 + _NOUNS
    sentences = [" ".join(rng.choices(vocabulary, k=20)).capitalize() + "." for _ in range(words // 20)]
    return "\n\n".join(" ".join(sentences[at : at + 5]) for at in range(0, len(sentences), 5))


def zipped(parts: Mapping[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _relations(targets: Mapping[str, str]) -> str:
    links = "".join(f'<Relationship Id="{k}" Type="{RELATION}/{k}" Target="{v}"/>' for k, v in targets.items())
    return (
        f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{links}</Relationships>'
    )


def docx(body: str, **parts: str) -> bytes:
    """`parts` gives other parts by their relation, such as footnotes."""
    parts = {"styles": f"<w:styles {W}>{WORD_STYLES}</w:styles>", **parts}
    main = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    return zipped(
        {
            "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
            '<Default Extension="xml" ContentType="application/xml"/>'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Override PartName="/word/document.xml" ContentType="{main}"/></Types>',
            "_rels/.rels": _relations({"officeDocument": "word/document.xml"}),
            "word/document.xml": f'<w:document {W} xmlns:r="{RELATION}"><w:body>{body}</w:body></w:document>',
            "word/_rels/document.xml.rels": _relations({name: f"{name}.xml" for name in parts}),
            **{f"word/{name}.xml": content for name, content in parts.items()},
        }
    )


def run(text: str, look: str = "") -> str:
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(*runs: str, layout: str = "") -> str:
    return f"<w:p><w:pPr>{layout}</w:pPr>{''.join(runs)}</w:p>"


def odt(body: str, styles: str = "") -> bytes:
    content = (
        f"<office:document-content {ODF}><office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:text>{body}</office:text></office:body></office:document-content>"
    )
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def rtf_text(text: str) -> str:
    units = memoryview(text.encode("utf-16-le")).cast("h")
    return "".join(chr(unit) if 31 < unit < 127 and chr(unit) not in "\\{}" else f"\\u{unit}?" for unit in units)


def rtf(body: str) -> bytes:
    return ("{\\rtf1\\ansi{\\colortbl;\\red255\\green255\\blue255;\\red0\\green0\\blue90;}" + body + "}").encode()


def html(body: str, css: str = "") -> bytes:
    return (
        f"<!DOCTYPE html><html><head><title>Tab</title><style>{css}</style></head><body>{body}</body></html>".encode()
    )


def typeset(body: str, css: str = "") -> bytes:
    """A PDF as a real layout engine makes it."""
    from weasyprint import HTML

    return bytes(HTML(string=html(body, css).decode()).write_pdf())


def pdf(*pages: str) -> bytes:
    """A PDF from the drawing commands of its pages, in Helvetica as /F."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for n, page in enumerate(pages):
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources{font}/Contents {4 + 2 * n} 0 R>>")
        objects.append(f"<</Length {len(page)}>>stream\n{page}\nendstream")
    content, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for n, each in enumerate(objects, 1):
        table += f"{len(content):010} 00000 n \n"
        content += f"{n} 0 obj\n{each}\nendobj\n"
    size = len(objects) + 1
    trailer = f"xref\n0 {size}\n{table}trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{len(content)}\n%%EOF"
    return (content + trailer).encode("latin-1")


def drawn(text: str, x: float = 72, y: float = 700, size: float = 11, before: str = "") -> str:
    return f"q BT {before} /F {size} Tf {x} {y} Td ({text}) Tj ET Q\n"


def scanned(content: bytes, turn: int = 0) -> bytes:
    """The same PDF as pictures of its pages."""
    import pypdfium2

    with pypdfium2.PdfDocument(content) as document:
        pictures = [page.render(scale=2.5).to_pil().convert("L").rotate(turn, expand=True) for page in document]
    buffer = io.BytesIO()
    pictures[0].save(buffer, "PDF", save_all=True, append_images=pictures[1:], resolution=180)
    return buffer.getvalue()


def merged(*contents: bytes) -> bytes:
    import pypdfium2

    buffer = io.BytesIO()
    with pypdfium2.PdfDocument.new() as document:
        for content in contents:
            with pypdfium2.PdfDocument(content) as part:
                document.import_pages(part)
        document.save(buffer)
    return buffer.getvalue()


def in_each_format(paragraphs: list[str]) -> dict[str, bytes]:
    return {
        "txt": "\n\n".join(paragraphs).encode(),
        "docx": docx("".join(paragraph(run(text)) for text in paragraphs)),
        "odt": odt("".join(f"<text:p>{escape(text)}</text:p>" for text in paragraphs)),
        "rtf": rtf("".join(f"{rtf_text(text)}\\par " for text in paragraphs)),
        "html": html("".join(f"<p>{escape(text)}</p>" for text in paragraphs)),
    }
