"""Articles of a MediaWiki XML dump, such as Wikipedia's, as the prose that a reader would copy."""

import html
import re
from collections.abc import Iterator
from functools import partial
from operator import itemgetter
from typing import IO
from urllib.parse import quote, urlsplit
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import iterparse
from django.utils.translation import gettext as _

from detectors.documents import limits
from detectors.errors import Refused
from plagcheck.sources.bulk.entries import Details, Entry, checked

FILE_NAMESPACE, CATEGORY_NAMESPACE = "6", "14"
# These work on every wiki, beside the local names that the dump declares.
HIDDEN_LINKS = frozenset({"file", "image", "category"})
HIDDEN_TAGS = frozenset({"ref", "references", "table", "gallery", "math", "syntaxhighlight", "timeline", "imagemap"})
# Templates that only wrap running text, which is then their longest unnamed parameter.
WRAPPERS = re.compile(r"lang(-[\w-]+)?|nowrap|nobr|quote|blockquote|цитата", re.IGNORECASE)
STYLE = re.compile(r"'{2,5}|__[A-Z]+__")
# Most markup is of these simple kinds. The parser would spend longer on them than all the rest of an import takes.
SIMPLE_REFERENCE = re.compile(r"<ref\b[^<>]*+(?:(?<=/)>|>[^<]*+</ref>)")
SIMPLE_LINK = re.compile(r"\[\[(?:[^\[\]{}<>|:\n]++\|)?([^\[\]{}<>|:=\n]++)\]\]")
SIMPLE_TEMPLATE = re.compile(rf"(?<!{{){{{{(?!\s*(?i:{WRAPPERS.pattern})\s*\|)[^{{}}]*+}}}}")


def entries(stream: IO[bytes]) -> Iterator[Entry]:
    events = iterparse(stream, events=("start", "end"))
    _event, root = next(events)
    site, base, hidden, text, stamp = "", "", HIDDEN_LINKS, "", ""
    for event, element in events:
        if event == "start":
            continue
        tag = element.tag.rpartition("}")[2]
        if tag == "siteinfo":
            site, base = _field(element, "sitename"), _field(element, "base")
            hidden |= {
                (space.text or "").lower()
                for space in element.iterfind(".//{*}namespace")
                if space.get("key") in (FILE_NAMESPACE, CATEGORY_NAMESPACE)
            }
        elif tag == "revision":
            # A dump with history has thousands of them a page; the newest counts.
            if _field(element, "timestamp") >= stamp:
                text, stamp = _field(element, "text"), _field(element, "timestamp")
            element.clear()
        elif tag == "page":
            if _field(element, "ns") in ("0", "") and element.find("{*}redirect") is None and text:
                title = _field(element, "title")
                fields = {"title": title, "author": site, "year": stamp, "url": _address(base, title)}
                yield Entry(Details.of(title, fields), partial(prose, text, hidden))
            text = stamp = ""
            root.clear()


def prose(markup: str, hidden_links: frozenset[str] = HIDDEN_LINKS) -> str:
    """The text without references, tables, pictures, categories and boxes."""
    # Imported here because only dumps need it, and every command would pay for it at start-up.
    from mwparserfromhell import nodes, parse
    from mwparserfromhell.parser import ParserError
    from mwparserfromhell.wikicode import Wikicode

    def shown(code: Wikicode | None) -> str:
        return "".join(map(node_text, code.nodes)) if code else ""

    def node_text(node: nodes.Node) -> str:
        match node:
            case nodes.Text():
                return str(node.value)
            case nodes.HTMLEntity():
                return html.unescape(str(node))
            case nodes.Heading():
                return f"\n\n{shown(node.title).strip()}\n\n"
            case nodes.Wikilink():
                space, colon, _rest = str(node.title).partition(":")
                return "" if colon and space.strip().lower() in hidden_links else shown(node.text or node.title)
            case nodes.ExternalLink():
                return shown(node.title) if node.brackets else str(node.url)
            case nodes.Tag() if (tag := str(node.tag).lower()) not in HIDDEN_TAGS:
                return "\n" if tag in ("br", "li", "dd", "dt") and not node.contents else shown(node.contents)
            case nodes.Template() if WRAPPERS.fullmatch(str(node.name).strip()):
                unnamed = [shown(parameter.value) for parameter in node.params if not parameter.showkey]
                return max(unnamed, key=len, default="")
        return ""

    limits.check_characters(len(markup))
    markup = SIMPLE_LINK.sub(itemgetter(1), SIMPLE_REFERENCE.sub("", markup))
    for _depth in range(2):
        markup = SIMPLE_TEMPLATE.sub("", markup)
    try:
        # Unbalanced quote marks would make the parser give up on the templates around them.
        text = STYLE.sub("", shown(parse(markup, skip_style_tags=True)))
    except (ParserError, RecursionError) as error:
        raise Refused("corrupt_file", _("The article’s markup cannot be read.")) from error
    paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text))
    return checked("\n\n".join(filter(None, paragraphs)))


def _field(element: Element, name: str) -> str:
    return element.findtext("{*}" + name) or ""


def _address(base: str, title: str) -> str:
    """`base` is the main page's address, in either of the two forms that MediaWiki uses."""
    page = quote(title.replace(" ", "_"), safe="/:(),")
    if "title=" in urlsplit(base).query:
        return f"{base.partition('title=')[0]}title={page}"
    prefix, wiki, _main_page = base.partition("/wiki/")
    return f"{prefix}{wiki}{page}" if wiki else f"{base.rpartition('/')[0]}/{page}"
