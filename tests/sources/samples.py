"""Texts and bulk files for the tests of sources."""

import io
import json
import zipfile
from xml.sax.saxutils import escape

from django.core.files.base import ContentFile

from plagcheck.sources import services
from plagcheck.sources.models import Collection
from tests.cast import run_queue

GLACIERS = (
    "Glaciers grind the rock beneath them into a flour so fine that it stays suspended in meltwater for weeks. "
    "Lakes fed by such water scatter green and blue light, which gives them their milky turquoise colour. "
    "When the ice retreats, the flour settles and the lakes slowly turn clear again."
)
BEES = (
    "A honeybee that has found a rich patch of clover returns to the hive and dances on the vertical comb. "
    "The angle of her run tells her sisters the direction, and its duration tells them how far to fly. "
    "Foragers that follow several dances average them before setting out."
)
BREAD = (
    "Sourdough rises because wild yeasts and lactic bacteria share the sugars that enzymes free from the starch. "
    "A cool kitchen favours the sharper acids, whereas a warm one gives a milder and quicker loaf. "
    "Bakers keep the balance by discarding half of the starter at each feeding."
)
LIGHTHOUSES = (
    "Смотритель маяка каждую ночь заводил механизм, который вращал тяжёлую линзу вокруг лампы. "
    "По числу вспышек в минуту капитаны узнавали, мимо какого мыса они проходят."
)


def numbered(count, start=0):
    return [
        {"name": f"note-{n}", "text": f"Note number {n} describes sample{n} in brief."} for n in range(start, count)
    ]


def json_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def wiki_page(title, *texts, namespace=0, redirect=False):
    revisions = "".join(
        f"<revision><timestamp>{2020 + n}-05-01T10:00:00Z</timestamp><text>{escape(text)}</text></revision>"
        for n, text in enumerate(texts)
    )
    return f"<page><title>{escape(title)}</title><ns>{namespace}</ns>{'<redirect/>' * redirect}{revisions}</page>"


def wiki_dump(*pages):
    return (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo><sitename>Example Wiki</sitename>'
        "<base>https://wiki.example.org/wiki/Main_Page</base>"
        '<namespaces><namespace key="6">Файл</namespace><namespace key="14">Категория</namespace></namespaces>'
        f"</siteinfo>{''.join(pages)}</mediawiki>"
    ).encode()


def upload(owner, collection, files, variety=""):
    contents = {name: content.encode() if isinstance(content, str) else content for name, content in files.items()}
    return services.upload(owner, collection, [ContentFile(c, name=name) for name, c in contents.items()], variety)


def collection_of(owner, files, name="Readings", **fields):
    """Through the real import."""
    collection = services.save_collection(owner, Collection(name=name, **fields))
    upload(owner, collection, files)
    run_queue()
    return collection
