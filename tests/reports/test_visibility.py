import re

import pytest
from django.urls import reverse
from django.utils import timezone

from plagcheck.courses.models import Assignment
from plagcheck.reports import review
from plagcheck.reports.presentation import report_for
from plagcheck.reports.services import store_report
from tests.cast import change, client_for
from tests.reports import samples
from tests.reports.samples import TEXT, everything_shown, holder, kept_work, match, page, plain_report


def release(assignment):
    change(assignment, released_at=timezone.now())


def test_before_release_a_student_sees_only_grammar_and_coherence(cast, scene):
    review.decide(cast.instructor, scene.work, "referred", "For the spring hearing")
    certificate = review.issue_certificate(cast.instructor, scene.work)
    shown = re.sub(r":\d\d\.\d+", "", everything_shown(cast.student, scene.work))  # A time's seconds may be 41.2 too.
    for hidden in ("41.2", "Dams", samples.ENGLISH, "false_alarms", "homoglyphs", "Look-alike", "spring hearing"):
        assert hidden not in shown
    for visible in ("A comma is missing here.", "0.55", "Pages not read", "Not released yet"):
        assert visible in shown
    assert report_for(scene.work, cast.student)["reuse"] == {"status": "withheld"}
    assert page(cast.student, scene.work, version=1).status_code == 404
    assert page(cast.student, scene.work, "pdf", version=1).status_code == 404
    url = reverse("reports:certificate", args=[scene.work.pk, certificate.pk])
    assert client_for(cast.student).get(url).status_code == 404


def test_an_assignment_may_withhold_everything(cast, scene):
    change(cast.assignment, student_view="nothing")
    assert "A comma is missing" not in everything_shown(cast.student, scene.work)
    assert page(cast.student, scene.work, "corrected").status_code == 404
    assert page(cast.student, scene.work, pair=0).status_code == 404


def test_after_release_a_student_sees_matches_but_nothing_of_a_classmate(cast, scene):
    release(cast.assignment)
    review.exclude_source(cast.instructor, scene.work, scene.mirror.pk, "Second Student has these notes too")
    review.add_comment(cast.instructor, scene.work, "Ask Second Student first")
    review.add_comment(cast.instructor, scene.work, "Come and see me", shared=True)
    review.decide(cast.instructor, scene.work, "discuss", "Bring your drafts")
    shown = everything_shown(cast.student, scene.work)
    for visible in (samples.ENGLISH, "Another student's work", "Look-alike", "Come and see me", "Bring your drafts"):
        assert visible in shown
    for hidden in ("Second Student", "on fish", samples.CLASSMATES_WORDING, scene.earlier.receipt):
        assert hidden not in shown
    assert "Second Student" not in str(report_for(scene.work, cast.student, version=1))


def test_the_earlier_author_learns_of_a_later_submission_but_not_whose(cast, scene):
    release(cast.assignment)
    shown = everything_shown(cast.classmate, scene.earlier)
    assert "Also in a later submission" in shown
    assert "First Student" not in shown
    assert samples.SHARED not in shown


def test_an_instructor_of_another_course_sees_only_the_excerpt_and_its_date(cast, scene):
    matches = [match(samples.SHARED, holder(scene.earlier.source, samples.CLASSMATES_WORDING), text=samples.SHARED)]
    work = kept_work(cast.outsider, cast.other_assignment, samples.SHARED, matches)
    shown = everything_shown(cast.other_instructor, work)
    assert samples.CLASSMATES_WORDING in shown
    assert scene.earlier.created_at.isoformat() in shown
    for hidden in ("Second Student", "on fish", "Я пишу о рыбе", "Rivers and people", f"/reports/{scene.earlier.pk}/"):
        assert hidden not in shown
    assert "Outside Student" not in everything_shown(cast.instructor, scene.earlier)
    assert "Second Student" in everything_shown(cast.admin, work)


def test_blind_marking_hides_names_in_pages_pdfs_and_file_names(cast, scene):
    change(cast.assignment, blind_marking=True)
    review.add_comment(cast.student, scene.work, "I wrote this myself")
    pdf = page(cast.instructor, scene.work, "pdf")
    shown = everything_shown(cast.instructor, scene.work) + everything_shown(cast.instructor, scene.earlier)
    shown += pdf["Content-Disposition"] + " ".join(samples.pdf_pages(pdf.content))
    for hidden in ("First Student", "First_Student", "Second Student", "on rivers", "on fish"):
        assert hidden not in shown
    assert "I wrote this myself" in shown
    assert len(report_for(scene.work, cast.instructor)["text"]) == len(TEXT)
    assert "First Student" in everything_shown(cast.student, scene.work)


@pytest.mark.parametrize("written", ["Анна Сергеевна Петрова", "ПЕТРОВА АННА", "А. С. Петрова", "Петрова А.С."])
def test_blind_marking_masks_a_name_in_the_text_however_it_is_written(cast, written):
    change(cast.assignment, blind_marking=True)
    change(cast.student, name="Петрова Анна Сергеевна")
    work = kept_work(cast.student, cast.assignment, f"Автор: {written} о романе «Анна Каренина»")
    masked = "".join(" " if letter == " " else "█" for letter in written)
    assert report_for(work, cast.instructor)["text"] == f"Автор: {masked} о романе «Анна Каренина»"


def test_an_excerpt_does_not_name_an_author_whom_the_viewer_may_not_know(cast):
    signed = f"Written by Second Student. {samples.SHARED}"
    earlier = kept_work(cast.classmate, cast.assignment, signed)
    matches = [match(samples.SHARED, holder(earlier.source, signed), text=samples.SHARED)]
    here = kept_work(cast.student, cast.assignment, samples.SHARED, matches)
    elsewhere = kept_work(cast.outsider, cast.other_assignment, samples.SHARED, matches)
    masked = f"Written by ██████ ███████. {samples.SHARED}"

    def excerpt(work, viewer):
        return report_for(work, viewer)["reuse"]["matches"][0]["source"]["excerpt"]

    assert (excerpt(here, cast.instructor), excerpt(elsewhere, cast.other_instructor)) == (signed, masked)
    change(cast.assignment, blind_marking=True)
    assert excerpt(here, cast.instructor) == masked


def test_self_citation_does_not_unmask_a_blind_author(cast):
    earlier = kept_work(cast.student, cast.assignment, samples.SHARED, name="open essay.txt")
    blind = Assignment.objects.create(course=cast.course, title="Exam", blind_marking=True)
    own = match(samples.SHARED, holder(earlier.source, samples.SHARED, own=True), text=samples.SHARED)
    work = kept_work(cast.student, blind, samples.SHARED, [own | {"counted_as": "self_cited"}])
    shown = everything_shown(cast.instructor, work)
    assert "Another work by the same author" in shown
    for hidden in ("First Student", "open essay", f"/reports/{earlier.pk}/"):
        assert hidden not in shown
    assert report_for(earlier, cast.instructor)["reuse"]["later"] == []


def test_unknown_stored_keys_are_not_passed_on(cast, scene):
    store_report(scene.work, plain_report(TEXT) | {"metadata": {"creator": "First Student"}})
    assert "metadata" not in report_for(scene.work, cast.instructor)


@pytest.mark.parametrize("who", ["classmate", "outsider", "other_instructor"])
def test_others_find_nothing(cast, scene, who):
    release(cast.assignment)
    user, client = getattr(cast, who), client_for(getattr(cast, who))
    assert report_for(scene.work, user) is None
    for name in ("report", "pdf", "corrected", "coherence_csv"):
        assert page(user, scene.work, name).status_code == 404
    for name in ("class", "sharing", "class_csv", "pairs_csv", "class_pdfs"):
        assert page(user, cast.assignment, name).status_code == 404
    for name in ("exclude", "undo", "comment", "delete_comment", "decide", "certify"):
        assert client.post(reverse(f"reports:{name}", args=[scene.work.pk])).status_code == 404
