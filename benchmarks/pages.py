"""Times the class table, the page of a thesis, a recount and the PDF, on a site of its own in a temporary folder.

    python -m benchmarks.pages [--works 500] [--pages 100]

Texts and findings are synthetic, and dense: a fifth of the thesis is matched, and there are 15 corrections in 1,000
words. Times are the server's, from request to last byte, with no network and no browser.
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    from plagcheck.courses.models import Assignment
    from plagcheck.submissions.models import Submission

Json = dict[str, Any]
WORDS_A_PAGE = 300
VOCABULARY = (
    "река долина плотина исследование показывает уровень воды осадки почва население развитие район данные метод "
    "результаты изменение поэтому однако в на и с по для при значительно постепенно снижается растёт южный общий"
).split()


def synthetic_report(pages: int, source_ids: list[int], chance: random.Random) -> Json:
    from detectors.reuse.counting import recount

    text, blocks, sentences, sections = "", [], [], []
    for number in range(pages * WORDS_A_PAGE // 90):
        if number % 12 == 0:
            title = f"Глава {number // 12 + 1}"
            blocks.append({"start": len(text), "end": len(text) + len(title), "kind": "heading"})
            sections.append({"title": title, "start": len(text), "end": len(text) + len(title)})
            text += f"{title}\n\n"
        start = len(text)
        for _sentence in range(6):
            sentence = " ".join(chance.choices(VOCABULARY, k=15)).capitalize() + "."
            sentences.append((len(text), len(text) + len(sentence)))
            text += f"{sentence} "
        blocks.append({"start": start, "end": len(text) - 1, "kind": "prose"})
        sections[-1]["end"] = len(text) - 1
        text += "\n\n"

    def holder(start: int, end: int) -> Json:
        about = {"id": chance.choice(source_ids), "name": "source", "language": "ru", "own": False}
        return about | {"start": 0, "end": end - start, "excerpt": text[start:end]}

    matches = [
        {"start": start, "end": end, "kind": "paraphrase", "counted_as": "matched", "label": None, "score": 0.9}
        | {"page": 1 + start * pages // len(text), "source": holder(start, end)}
        | {"also_in": [holder(start, end)] if chance.random() < 0.2 else []}
        for at in range(0, len(sentences) if source_ids else 0, 12)
        for start, end in [(sentences[at][0], sentences[at + chance.randrange(1, 3)][1])]
    ]
    findings = cast("Any", {"matches": matches, "left_out": [], "cited": []})
    return {
        "version": 1,
        "status": "done",
        "language": "ru",
        "text": text,
        "words": len(sentences) * 15,
        "blocks": blocks,
        "page_starts": [len(text) * page // pages for page in range(pages)],
        "flags": [],
        "searched": {"date": "2027-01-01T00:00:00+00:00", "collections": [{"name": "Library", "sources": 40}]},
        "reuse": {"status": "done", **recount(findings, text)},
        **_writing(text, sentences, sections, chance),
    }


def _writing(text: str, sentences: list[tuple[int, int]], sections: list[Json], chance: random.Random) -> Json:
    corrections = [
        {"start": start, "end": start + 3, "original": text[start : start + 3], "replacement": "Это", "page": 1}
        | {"rule": "spelling", "category": "spelling", "message": "", "confidence": 0.9}
        for start, _end in sentences
        if chance.random() < 0.225
    ]
    fragments = [
        place | {"parts": [place], "words": 90, "probability": 0.9, "p_value": 0.001, "flagged": at % 120 == 114}
        for at in range(0, len(sentences), 6)
        for place in [cast("Json", {"start": sentences[at][0], "end": sentences[at + 5][1]})]
    ]
    pairs: list[Json] = [
        {"start": one[0], "first_end": one[1], "second_start": two[0], "end": two[1], "new_paragraph": False}
        | {"score": chance.betavariate(4, 2), "links": [["stem", one[0], one[0] + 4, two[0], two[0] + 4]] * 4}
        for one, two in pairwise(sentences)
    ]
    typical = {"score": 0.67, "typical": {"low": 0.6, "high": 0.8}, "level": "typical"}
    return {
        "generated": {
            "status": "done",
            "probability": chance.random() / 4,
            "flagged": any(fragment["flagged"] for fragment in fragments),
            "flagged_share": 0.05,
            "false_alarms": {"rate": 0.005, "at_most": 0.01, "works": 1000, "basis": "shipped", "collection": None},
            "sections": [section | {"probability": chance.random() / 2, "flagged": False} for section in sections],
            "fragments": fragments,
        },
        "grammar": {
            "status": "done",
            "corrections": corrections,
            "counts": dict(Counter(correction["category"] for correction in corrections)),
            "words": len(sentences) * 15,
            "per_1000_words": len(corrections) * 1000 / (len(sentences) * 15),
        },
        "coherence": {
            "status": "done",
            **typical,
            "link_score": 0.9,
            "features": {"stem": 0.6, "derivation": 0.2, "hyponym": 0.1, "hypernym": 0.1, "anaphora": 0.3},
            "sections": [section | typical for section in sections],
            "pairs": pairs,
            "weakest": sorted(range(len(pairs)), key=lambda at: pairs[at]["score"])[:10],
        },
    }


def add_work(assignment: "Assignment", pages: int, source_ids: list[int], chance: random.Random) -> "Submission":
    from plagcheck.reports.services import store_report
    from plagcheck.sources.models import Source
    from plagcheck.submissions.models import Status, Submission
    from plagcheck.users.models import User

    number = User.objects.count()
    student = User.objects.create(username=f"student{number}", name=f"Студент Учебной Группы {number}")
    assignment.course.students.add(student)
    work = Submission.objects.create(assignment=assignment, title="Essay", file_name="essay.pdf", status=Status.DONE)
    work.authors.add(student)
    Source.objects.create(submission=work, name="work", digest=str(number), text="")
    store_report(work, synthetic_report(pages, source_ids, chance))
    return work


def measure(name: str, action: Callable[[], object], repeats: int) -> None:
    from django.db import connection

    queries: list[str] = []

    def count(execute: Callable[..., object], sql: str, *arguments: object) -> object:
        queries.append(sql)
        return execute(sql, *arguments)

    with connection.execute_wrapper(count):
        action()
    wall, processor = [], []
    for _repeat in range(repeats):
        started, used = time.perf_counter(), time.process_time()
        action()
        wall.append(time.perf_counter() - started)
        processor.append(time.process_time() - used)
    figures = (statistics.median(wall), max(wall), statistics.median(processor))
    print(f"{name:<48}" + "".join(f"{1000 * seconds:>10.0f}" for seconds in figures) + f"{len(queries):>9}", flush=True)


def run(works: int, pages: int, repeats: int) -> None:
    import pypdfium2
    from django.db import transaction
    from django.test import Client
    from django.urls import reverse

    from plagcheck.courses.models import Assignment, Course
    from plagcheck.reports import review
    from plagcheck.reports.models import CachedPdf
    from plagcheck.sources.models import Collection, Source
    from plagcheck.users.models import User

    chance = random.Random(0)
    with transaction.atomic():
        instructor = User.objects.create(username="instructor", role="instructor")
        course = Course.objects.create(title="Benchmark")
        course.instructors.add(instructor)
        library = Collection.objects.create(name="Library")
        documents = [Source.objects.create(collection=library, name=f"{n}.pdf", digest=str(n)).pk for n in range(40)]
        small, large, theses = (Assignment.objects.create(course=course, title=name) for name in ("A", "B", "C"))
        for assignment, size in ((small, max(1, works // 10)), (large, works)):
            kept: list[int] = []
            for _work in range(size):
                classmates = kept[-3:] if chance.random() < 0.2 else []
                kept.append(add_work(assignment, 3, classmates or documents, chance).source.pk)
        thesis, paper = add_work(theses, pages, documents, chance), add_work(theses, 18, documents, chance)

    client = Client(headers={"host": "localhost"})
    client.force_login(instructor)

    def get(name: str, pk: int) -> bytes:
        response = client.get(reverse(f"reports:{name}", args=[pk]))
        if response.status_code != 200:
            raise SystemExit(f"{name} answered {response.status_code}")
        return response.content

    def recount_twice() -> None:
        exclusion = review.exclude_source(
            instructor, thesis, thesis.report.content["reuse"]["sources"][0]["id"], "Test"
        )
        review.undo_exclusion(instructor, thesis, exclusion.pk)

    def draw() -> None:
        CachedPdf.objects.all().delete()
        get("pdf", paper.pk)

    print(f"{'':<48}{'median ms':>10}{'worst':>10}{'CPU':>10}{'queries':>9}")
    measure(f"Class table, {small.submissions.count()} works", lambda: get("class", small.pk), repeats)
    measure(f"Class table, {works} works", lambda: get("class", large.pk), repeats)
    measure(f"Shared text, {works} works", lambda: get("sharing", large.pk), repeats)
    measure(f"Class CSV, {works} works", lambda: get("class_csv", large.pk), repeats)
    measure("Report page, 18 pages", lambda: get("report", paper.pk), repeats)
    measure(f"Report page, {pages} pages", lambda: get("report", thesis.pk), repeats)
    Assignment.objects.filter(pk=theses.pk).update(blind_marking=True)
    measure(f"Report page, {pages} pages, marked blind", lambda: get("report", thesis.pk), repeats)
    Assignment.objects.filter(pk=theses.pk).update(blind_marking=False)
    measure(f"Exclude a source and undo it, {pages} pages", recount_twice, repeats)
    sheets = len(pypdfium2.PdfDocument(get("pdf", paper.pk)))
    measure(f"PDF report of {sheets} pages, drawn", draw, max(1, repeats // 3))
    measure(f"PDF report of {sheets} pages, cached", lambda: get("pdf", paper.pk), repeats)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--works", type=int, default=500, help="works in the class")
    parser.add_argument("--pages", type=int, default=100, help=f"pages of the thesis, at {WORDS_A_PAGE} words each")
    parser.add_argument("--repeats", type=int, default=9)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        for name in [name for name in os.environ if name.startswith("PLAGCHECK_") or name == "DATABASE_URL"]:
            del os.environ[name]
        os.environ.update(PLAGCHECK_HOME=home, DJANGO_SETTINGS_MODULE="plagcheck.settings")
        import django
        from django.core.management import call_command

        django.setup()
        call_command("migrate", verbosity=0)
        run(options.works, options.pages, options.repeats)


if __name__ == "__main__":
    main()
