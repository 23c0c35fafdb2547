"""A small report with findings of every kind, built without models so that tests can say exactly what is in it."""

import html
import json
from dataclasses import dataclass
from urllib.parse import unquote

import lxml.html
import pypdfium2
from django.urls import reverse

from detectors.reuse.counting import recount
from plagcheck.reports.pdf import report_html
from plagcheck.reports.presentation import report_for
from plagcheck.reports.services import store_report
from plagcheck.sources.models import Collection, Source
from plagcheck.submissions.models import Submission
from tests.cast import client_for, hand_in, mark_done

TRANSLATED = "Плотина задерживает ил, и поля ниже по течению год за годом теряют плодородие."
ENGLISH = "A dam holds back the silt, and the fields downstream lose their fertility year by year."
COPIED = "Дельта растёт лишь до тех пор, пока река приносит больше песка, чем уносит море."
SHARED = "Рыбаки первыми замечают перемены, потому что нерестилища исчезают раньше пашен."
CLASSMATES_WORDING = "Рыбаки раньше всех замечают перемены, ведь нерестилища пропадают прежде пашен."
QUOTED = "«Река помнит своё старое русло и однажды возвращается в него» [1]."
ARMENIAN = "Գետը հիշում է իր հին հունը և մի օր վերադառնում է այնտեղ։"
MACHINE = "Таким образом, устойчивое управление водными ресурсами играет ключевую роль в современном мире."
BLOCKS = [
    ("title_page", "Географический факультет\nРабота: First Student"),
    ("heading", "Введение"),
    ("prose", f"Реки 🌊 несут ил с гор на равнины, где 𝒙 тонн оседает каждый год. Этот ил кормит поля. {TRANSLATED}"),
    ("prose", f"{COPIED} Известно что берег отступает очень медлено. {SHARED}"),
    ("heading", "Выводы"),
    ("prose", f"{QUOTED} Мой кот любит спать на подоконнике. {MACHINE}"),
]
TEXT = "\n\n".join(words for _kind, words in BLOCKS)
CLASSMATES_TEXT = f"Я пишу о рыбе. {CLASSMATES_WORDING} На этом я закончу."


def span(words, text=TEXT):
    start = text.index(words)
    return {"start": start, "end": start + len(words)}


def holder(source, words, *, own=False):
    about = {"id": source.pk, "name": source.name, "language": source.language, "own": own}
    return about | span(words, source.text) | {"excerpt": words}


def match(words, source, *also_in, kind="verbatim", counted_as="matched", label=None, text=TEXT):
    found = {"kind": kind, "counted_as": counted_as, "label": label, "score": 0.9}
    return span(words, text) | found | {"source": source, "also_in": list(also_in)}


def reuse(matches, text=TEXT, left_out=()):
    findings = {"matches": matches, "left_out": list(left_out), "cited": []}
    return {"status": "done", **recount(findings, text)}


def plain_report(text, matches=()):
    return {
        "version": 1,
        "file": "essay.txt",
        "status": "done",
        "language": "ru",
        "text": text,
        "words": len(text.split()),
        "page_starts": [],
        "blocks": [{"start": 0, "end": len(text), "kind": "prose"}],
        "flags": [],
        "searched": {
            "date": "2027-01-02T09:00:00+00:00",
            "collections": [{"name": "River library", "kind": "collection", "sources": 3, "words": 1200}],
        },
        "reuse": reuse(list(matches), text),
    }


def correction(place, replacement, rule, category):
    original = TEXT[place["start"] : place["end"]]
    about = {"rule": rule, "category": category, "message": "Сообщение", "confidence": 0.9}
    return place | {"original": original, "replacement": replacement} | about


def pair(first, second, score, links=()):
    one, two = span(first), span(second)
    ties = [
        [
            kind,
            *(one["start"] + at for at in span(a, first).values()),
            *(two["start"] + at for at in span(b, second).values()),
        ]
        for kind, a, b in links
    ]
    places = {"start": one["start"], "first_end": one["end"], "second_start": two["start"], "end": two["end"]}
    return places | {"score": score, "new_paragraph": False, "links": ties}


def writing():
    opening = "Реки 🌊 несут ил с гор на равнины, где 𝒙 тонн оседает каждый год."
    first = {"title": "Введение", "start": span("Введение")["start"], "end": span(SHARED)["end"]}
    second = {"title": "Выводы", "start": span("Выводы")["start"], "end": len(TEXT)}
    comma = span("Известно")["end"]
    typical = {"low": 0.6, "high": 0.85}
    return {
        "generated": {
            "status": "done",
            "probability": 0.31,
            "flagged": True,
            "flagged_share": 0.17,
            "words": 80,
            "level": 0.005,
            "false_alarms": {"rate": 0.004, "at_most": 0.009, "works": 1250, "basis": "shipped", "collection": None},
            "sections": [
                first | {"words": 60, "probability": 0.08, "flagged": False, "flagged_share": 0},
                second | {"words": 20, "probability": 0.83, "flagged": True, "flagged_share": 0.7},
            ],
            "fragments": [
                span(words)
                | {"parts": [span(words)], "words": 12, "probability": p, "p_value": value, "flagged": p > 0.9}
                for words, p, value in ((opening, 0.08, 0.6), (MACHINE, 0.97, 0.0002))
            ],
        },
        "grammar": {
            "status": "done",
            "corrections": [
                correction({"start": comma, "end": comma}, ",", "comma_missing", "punctuation"),
                correction(span("медлено"), "медленно", "double_n", "spelling"),
            ],
            "counts": {"punctuation": 1, "spelling": 1},
            "words": 80,
            "per_1000_words": 25.0,
        },
        "coherence": {
            "status": "done",
            "score": 0.55,
            "typical": typical,
            "level": "below",
            "link_score": 0.7,
            "features": {"stem": 0.67, "derivation": 0.0, "hyponym": 0.0, "hypernym": 0.33, "anaphora": None},
            "sections": [
                first | {"pairs": 2, "score": 0.8, "typical": typical, "level": "typical"},
                second | {"pairs": 1, "score": 0.05, "typical": typical, "level": "below"},
            ],
            "pairs": [
                pair(opening, "Этот ил кормит поля.", 0.9, [("stem", "ил", "ил"), ("hyponym", "равнины", "поля")]),
                pair("Этот ил кормит поля.", TRANSLATED, 0.7, [("stem", "поля", "поля")]),
                pair("Мой кот любит спать на подоконнике.", MACHINE, 0.05),
            ],
            "weakest": [2],
        },
    }


def add_source(collection, name, text, language, **about):
    return Source.objects.create(collection=collection, name=name, text=text, language=language, digest=name, **about)


def kept_work(author, assignment, text, matches=(), name="essay.txt", **options):
    """A checked work that is also a source."""
    work = mark_done(hand_in(author, assignment, text, name=name, **options))
    Source.objects.create(submission=work, name=f"work-{work.pk}", text=text, language="ru", digest=str(work.pk))
    store_report(work, plain_report(text, matches))
    return work


@dataclass
class Scene:
    work: Submission
    earlier: Submission
    paper: Source
    textbook: Source
    mirror: Source
    content: dict


def make_scene(cast):
    """The student's work matches three documents and the earlier work of a classmate."""
    library = Collection.objects.create(name="River library", owner=cast.instructor)
    credit = {"title": "Dams and Deltas", "author": "River Survey", "year": 2019, "url": "https://example.org/dams"}
    paper = add_source(library, "dams.pdf", f"Opening words. {ENGLISH}", "en", **credit)
    textbook = add_source(library, "учебник.docx", f"{COPIED} {ARMENIAN}", "ru")
    mirror = add_source(library, "конспект.txt", f"Конспект. {COPIED}", "ru")
    earlier = kept_work(cast.classmate, cast.assignment, CLASSMATES_TEXT, name="Second Student on fish.txt")
    work = kept_work(cast.student, cast.assignment, TEXT, name="First Student on rivers.txt")
    matches = [
        match(TRANSLATED, holder(paper, ENGLISH), kind="translation") | {"page": 2},
        match(COPIED, holder(textbook, COPIED), holder(mirror, COPIED), label="referenced") | {"page": 2},
        match(SHARED, holder(earlier.source, CLASSMATES_WORDING), kind="paraphrase") | {"page": 2},
        match(QUOTED, holder(textbook, ARMENIAN) | {"language": "hy"}, kind="translation", counted_as="cited"),
    ]
    content = plain_report(TEXT) | writing()
    content |= {
        "page_starts": [0, span("Введение")["start"], span("Выводы")["start"], len(TEXT)],
        "blocks": [span(words) | {"kind": kind} for kind, words in BLOCKS],
        "flags": [
            span("берег") | {"code": "homoglyphs", "pages": []},
            {"code": "unread_pages", "start": len(TEXT), "end": len(TEXT), "pages": [4]},
        ],
        "reuse": reuse(matches, left_out=[span(BLOCKS[0][1]) | {"reason": "title_page"}]),
    }
    store_report(work, content)
    return Scene(work, earlier, paper, textbook, mirror, content)


def page(user, work, name="report", **query):
    return client_for(user).get(reverse(f"reports:{name}", args=[work.pk]), query)


def visible_text(response):
    assert response.status_code == 200
    return " ".join(lxml.html.fromstring(response.content.decode()).text_content().split())


def pdf_pages(content):
    return [" ".join(sheet.get_textpage().get_text_range().split()) for sheet in pypdfium2.PdfDocument(content)]


def everything_shown(user, work):
    """The page, what the PDF is drawn from, the API's JSON and every download with its headers, as one text."""
    parts = [page(user, work).content.decode(), report_html(work, user)]
    parts.append(json.dumps(report_for(work, user), ensure_ascii=False))
    for response in (page(user, work, "corrected"), page(user, work, "coherence_csv")):
        parts += [response.content.decode(), unquote(response.get("Content-Disposition", ""))]
    return html.unescape("\n".join(parts))
