"""Which works and collections a work is compared with."""

import pytest

from plagcheck.courses.models import Assignment
from plagcheck.courses.services import save_assignment
from plagcheck.reports.models import Overlap, Report
from plagcheck.reports.presentation import report_for
from plagcheck.sources import index, services, tasks
from plagcheck.sources.models import Source
from plagcheck.sources.services import keep_work, library_for
from plagcheck.submissions import services as submissions
from plagcheck.submissions.models import Status
from tests.cast import change, hand_in, mark_done, run_queue
from tests.sources.samples import BEES, BREAD, GLACIERS, collection_of


def kept(user, assignment, text=GLACIERS, **options):
    work = hand_in(user, assignment, text, **options)
    keep_work(work, text)
    return work


def reach(work):
    """The works that may match, each with whether it is the author's own."""
    library, _ = library_for(work)
    if library is None:
        return {}
    keys = {s: index.key_of(s.collection_id, s.course_id) for s in Source.objects.all()}
    sources = {s.pk: s for s, key in keys.items() if {key, key.partition("/")[0]} & set(library.collections)}
    loaded = library.load(sources)
    assert loaded.keys() == sources.keys() - set(library.ignored)
    return {sources[pk].submission: source.own for pk, source in loaded.items()}


def test_own_drafts_are_ignored_and_own_work_elsewhere_is_self_citation(cast):
    cast.other_course.students.add(cast.student)
    elsewhere, last_year = kept(cast.student, cast.other_assignment), kept(cast.outsider, cast.other_assignment)
    kept(cast.student, cast.assignment)
    classmates = kept(cast.classmate, cast.assignment)
    work = kept(cast.student, cast.assignment)
    assert reach(work) == {elsewhere: True, last_year: False, classmates: False}
    assert [(each["kind"], each["sources"]) for each in library_for(work)[1]] == [("classmates", 1), ("other_works", 2)]


def test_a_group_members_attempt_is_a_draft_of_the_groups_work(cast):
    change(cast.assignment, max_authors=2)
    kept(cast.student, cast.assignment, authors=[cast.classmate])
    assert reach(kept(cast.classmate, cast.assignment)) == {}


def test_an_author_without_an_account_has_drafts_too(cast):
    kept(cast.instructor, cast.assignment, author_name="Guest One")
    other = kept(cast.instructor, cast.assignment, author_name="Guest Two")
    assert reach(kept(cast.instructor, cast.assignment, author_name="Guest One")) == {other: False}


def test_of_two_works_in_the_same_instant_exactly_one_finds_the_other(cast):
    first, second = kept(cast.student, cast.assignment), kept(cast.classmate, cast.assignment)
    change(second, created_at=first.created_at)
    assert (reach(first), reach(second)) == ({}, {first: False})


def test_a_later_work_kept_during_the_search_cannot_match(cast):
    kept(cast.outsider, cast.other_assignment)
    library, _ = library_for(kept(cast.student, cast.assignment))
    later = kept(cast.classmate, cast.assignment)
    assert library.load([later.source.pk]) == {}


def test_a_work_checked_ahead_of_an_earlier_one_is_checked_again(cast):
    slow, quick = hand_in(cast.student, cast.assignment, GLACIERS), mark_done(kept(cast.classmate, cast.assignment))
    keep_work(slow, GLACIERS)
    quick.refresh_from_db()
    assert (quick.status, reach(quick)) == (Status.QUEUED, {slow: False})
    mark_done(quick)
    keep_work(slow, GLACIERS)
    assert change(quick).status == Status.DONE


def test_a_later_work_that_has_not_searched_yet_is_left_to_run(cast):
    slow, quick = hand_in(cast.student, cast.assignment, GLACIERS), kept(cast.classmate, cast.assignment)
    change(quick, status=Status.RUNNING, stage="reading")
    keep_work(slow, GLACIERS)
    assert change(quick).status == Status.RUNNING


@pytest.mark.parametrize(("scope", "count"), [("site", 2), ("course", 1), ("none", 0)])
def test_the_assignment_sets_how_far_works_are_compared(cast, scope, count):
    kept(cast.outsider, cast.other_assignment)
    kept(cast.classmate, Assignment.objects.create(course=cast.course, title="Earlier"))
    change(cast.assignment, compare_with=scope)
    assert len(reach(kept(cast.student, cast.assignment))) == count


def test_a_work_that_is_not_to_be_kept_is_in_no_table_and_no_index(cast):
    earlier = kept(cast.outsider, cast.other_assignment)
    kept(cast.classmate, cast.assignment)
    cast.assignment.keep_works = False
    save_assignment(cast.instructor, cast.assignment)
    work = kept(cast.student, cast.assignment)
    kept(cast.instructor, None)
    index.flush_removals()
    assert index.opened().source_ids() == set(Source.objects.values_list("pk", flat=True)) == {earlier.source.pk}
    assert reach(work) == {earlier: False}


def test_a_check_outside_any_assignment_searches_only_its_collections(cast):
    kept(cast.student, cast.assignment)
    collection_of(cast.instructor, {"bread.txt": BREAD}, name="Not chosen")
    chosen = collection_of(cast.instructor, {"bees.txt": BEES})
    library, searched = library_for(hand_in(cast.instructor, None, collections=[chosen]))
    assert library.collections == [index.key_of(chosen.pk)]
    assert searched == [{"name": "Readings", "kind": "collection", "sources": 1, "words": chosen.sources.get().words}]
    assert library_for(hand_in(cast.instructor, None)) == (None, [])


@pytest.mark.models
class TestWithTheDetector:
    @pytest.fixture(autouse=True)
    def _reuse_only(self, cast):
        change(cast.assignment, detectors=["reuse"])
        cast.assignment.collections.add(collection_of(cast.instructor, {"bread.txt": BREAD}))

    def checked(self, user, assignment, text):
        work = hand_in(user, assignment, text)
        run_queue()
        return work

    def matched(self, work):
        return Report.objects.get(pk=work.pk).matched

    def test_a_later_copy_does_not_change_the_first_works_shares(self, cast):
        first, copy = (self.checked(user, cast.assignment, GLACIERS) for user in (cast.student, cast.classmate))
        submissions.recheck(cast.instructor, first)
        run_queue()
        assert self.matched(first) == 0
        assert self.matched(copy) > 0.95
        assert [later["submission"] for later in report_for(first, cast.instructor)["reuse"]["later"]] == [copy.pk]

    def test_whoever_was_copied_from_is_not_accused_on_resubmitting(self, cast):
        self.checked(cast.student, cast.assignment, GLACIERS)
        copy = self.checked(cast.classmate, cast.assignment, f"{GLACIERS}\n\n{BEES}")
        assert self.matched(self.checked(cast.student, cast.assignment, GLACIERS)) == 0
        # What the classmate wrote first still counts.
        both = self.checked(cast.student, cast.assignment, f"{GLACIERS}\n\n{BEES}")
        matches = report_for(both, cast.instructor)["reuse"]["matches"]
        assert [(match["start"], match["source"]["id"]) for match in matches] == [(len(GLACIERS) + 2, copy.source.pk)]

    def test_deleting_takes_a_text_out_of_reports_and_the_index(self, cast):
        first = self.checked(cast.student, cast.assignment, GLACIERS)
        work = self.checked(cast.classmate, cast.assignment, f"{GLACIERS}\n\n{BREAD}")
        excerpts = lambda: [m["source"]["excerpt"] for m in Report.objects.get(pk=work.pk).content["reuse"]["matches"]]  # noqa: E731
        assert excerpts() == [GLACIERS, BREAD]
        submissions.delete(cast.instructor, first)
        services.delete_collection(cast.instructor, cast.assignment.collections.get())
        tasks.recover()
        run_queue()
        assert not any(excerpts())
        assert not Overlap.objects.exists()
        assert index.opened().source_ids() == {work.source.pk}


@pytest.mark.parametrize("field", ["instructions", "template_text"])
def test_classmates_who_repeat_the_task_do_not_match(cast, field):
    change(cast.assignment, detectors=["reuse"], **{field: GLACIERS})
    hand_in(cast.classmate, cast.assignment, f"{GLACIERS}\n\n{BEES}")
    work = hand_in(cast.student, cast.assignment, f"{GLACIERS}\n\n{BREAD}")
    run_queue()
    reuse = Report.objects.get(pk=work.pk).content["reuse"]
    assert (reuse["matches"], {part["reason"] for part in reuse["left_out"]}) == ([], {"template"})
