import json
from pathlib import Path

import pytest

from plagcheck.reports import review
from plagcheck.reports.models import CachedPdf, FrozenVersion, Report
from plagcheck.reports.pdf import report_html
from plagcheck.reports.presentation import report_for
from plagcheck.reports.services import report_updated, scrub_source, store_report
from plagcheck.reports.stored import FORMAT
from plagcheck.submissions.services import delete
from tests.cast import change
from tests.reports import samples
from tests.reports.samples import everything_shown, holder, kept_work, match, page, plain_report, visible_text

STORED = Path(__file__).parent / "stored"


def in_database():
    rows = [*Report.objects.all(), *FrozenVersion.objects.all()]
    return json.dumps([row.content for row in rows], ensure_ascii=False)


def test_a_work_has_exactly_one_current_report(scene):
    store_report(scene.work, plain_report("Another\0text"))
    report = Report.objects.get(submission=scene.work)
    assert (report.content["text"], report.matched, report.generated_status) == ("Another\ufffdtext", 0, "")


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_every_stored_format_opens_whole(cast, scene, number):
    """The files are rows as that format wrote them. Never edit them: add an upgrade step."""
    stored = json.loads((STORED / f"format-{number}.json").read_text(encoding="utf-8"))
    ids = dict(
        zip(stored["source_ids"], (scene.paper, scene.textbook, scene.mirror, scene.earlier.source), strict=True)
    )

    def relinked(row):
        return json.loads(
            json.dumps(row),
            object_hook=lambda one: one | {"id": ids[one["id"]].pk} if "name" in one and "id" in one else one,
        )

    Report.objects.filter(pk=scene.work.pk).update(format=number, content=relinked(stored["report"]))
    FrozenVersion.objects.create(
        submission=scene.work, number=1, revision=1, format=number, content=relinked(stored["frozen"])
    )

    current, frozen = visible_text(page(cast.instructor, scene.work)), report_html(scene.work, cast.instructor, 1)
    for shown in (current, frozen):
        for words in (samples.CLASSMATES_WORDING, samples.ARMENIAN, "83%", "медленно", "0.55", "River library"):
            assert words in shown
    assert "41.2%" in current
    assert "27.8%" in frozen
    assert "The set reading" in frozen
    review.exclude_source(cast.instructor, scene.work, scene.paper.pk, "Again")
    assert Report.objects.get(pk=scene.work.pk).matched == stored["frozen"]["reuse"]["shares"]["matched"]


def test_a_report_from_a_newer_release_is_not_misread(cast, scene):
    change(scene.work.report, format=FORMAT + 1)
    response = page(cast.instructor, scene.work)
    assert response.status_code == 503
    assert b"newer plagcheck" in response.content


def test_scrubbing_a_source_reaches_frozen_versions_and_cached_pdfs(cast, scene):
    review.decide(cast.instructor, scene.work, "discuss")
    before = report_for(scene.work, cast.instructor)["reuse"]["shares"]
    assert samples.ENGLISH in in_database()
    CachedPdf.objects.create(digest="old", submission=scene.work, content=b"")

    scrub_source(scene.paper.pk)

    shown = everything_shown(cast.instructor, scene.work) + report_html(scene.work, cast.instructor, 1)
    for gone in (samples.ENGLISH, "dams.pdf", "Dams and Deltas"):
        assert gone not in in_database() + shown
    assert not CachedPdf.objects.exists()
    assert "Deleted source" in shown
    assert report_for(scene.work, cast.instructor)["reuse"]["shares"] == before


def test_a_source_that_only_a_frozen_version_quotes_is_scrubbed_too(cast, scene):
    review.decide(cast.instructor, scene.work, "discuss")
    store_report(scene.work, plain_report(samples.TEXT))
    scrub_source(scene.paper.pk)
    assert samples.ENGLISH not in in_database()


def test_a_source_deleted_during_the_check_leaves_no_excerpt(scene):
    scrub_source(scene.paper.pk)
    scene.paper.delete()
    store_report(scene.work, scene.content)
    assert samples.ENGLISH not in in_database()


def test_deleting_a_work_takes_its_text_out_of_other_reports(cast, scene):
    delete(cast.instructor, scene.earlier)
    assert samples.CLASSMATES_WORDING not in in_database()
    assert "Second Student" not in everything_shown(cast.instructor, scene.work)


def test_deleting_a_later_work_takes_its_name_out_of_the_earlier_report(cast, scene):
    CachedPdf.objects.create(digest="old", submission=scene.earlier, content=b"")
    delete(cast.instructor, scene.work)
    assert "First Student" not in everything_shown(cast.instructor, scene.earlier)
    assert not CachedPdf.objects.exists()


def test_a_later_match_shows_in_the_earlier_report_and_leaves_its_shares(cast):
    earlier = kept_work(cast.classmate, cast.assignment, samples.CLASSMATES_TEXT)
    updated = []

    def listen(submission, **_signal):
        updated.append(submission)

    report_updated.connect(listen)
    matches = [match(samples.SHARED, holder(earlier.source, samples.CLASSMATES_WORDING))]
    later = kept_work(cast.student, cast.assignment, samples.TEXT, matches)
    report_updated.disconnect(listen)

    reuse = report_for(earlier, cast.instructor)["reuse"]
    assert reuse["shares"]["original"] == 1
    assert [(one["author"], one["submitted_at"], one["passages"]) for one in reuse["later"]] == [
        (
            "First Student",
            later.created_at.isoformat(),
            [samples.span(samples.CLASSMATES_WORDING, samples.CLASSMATES_TEXT)],
        )
    ]
    assert updated == [earlier]


def test_a_work_identical_to_a_source_is_not_original_at_all(cast, scene):
    text = f"Contents\n\n{samples.COPIED}"
    template = [samples.span("Contents", text) | {"reason": "template"}]
    matches = [match(samples.COPIED, holder(scene.textbook, samples.COPIED), text=text)]
    store_report(scene.work, plain_report(text) | {"reuse": samples.reuse(matches, text, template)})
    assert "Matched100%Cited0%Self-cited0%Original0%" in visible_text(page(cast.instructor, scene.work))
