import pytest
from django.urls import reverse

from plagcheck.audit.services import entries_about
from plagcheck.errors import Rejected
from plagcheck.reports import review
from plagcheck.reports.models import Comment, Decision, Exclusion, FrozenVersion, Report
from plagcheck.reports.presentation import report_for
from plagcheck.reports.services import store_report
from tests.cast import client_for
from tests.reports import samples
from tests.reports.samples import TEXT, holder, kept_work, match, page, plain_report, span, visible_text


def shares(cast, work, version=None):
    return report_for(work, cast.instructor, version)["reuse"]["shares"]


def post(user, work, name, **fields):
    return client_for(user).post(reverse(f"reports:{name}", args=[work.pk]), fields, follow=True)


def test_excluding_a_source_recounts_is_logged_and_can_be_undone(cast, scene):
    before = shares(cast, scene.work)
    response = post(cast.instructor, scene.work, "exclude", source=scene.paper.pk, text="The set reading")
    after = shares(cast, scene.work)
    assert "The set reading" in visible_text(response)
    assert after["matched"] == pytest.approx(before["matched"] - len("".join(samples.TRANSLATED.split())) / 493)
    assert sum(after.values()) == pytest.approx(1)
    assert Report.objects.get(pk=scene.work.pk).matched == after["matched"]

    post(cast.instructor, scene.work, "undo", item=Exclusion.objects.get().pk)
    assert shares(cast, scene.work) == before
    logged = entries_about(scene.work).filter(action__startswith="report.").order_by("pk")
    assert [(entry.action, entry.actor) for entry in logged] == [
        ("report.excluded", cast.instructor),
        ("report.exclusion_undone", cast.instructor),
    ]


def test_a_passage_of_an_excluded_source_falls_to_the_next_that_holds_it(cast, scene):
    before = shares(cast, scene.work)["matched"]
    review.exclude_source(cast.instructor, scene.work, scene.textbook.pk, "Ours")
    reuse = report_for(scene.work, cast.instructor)["reuse"]
    assert reuse["shares"]["matched"] == before
    assert reuse["matches"][1]["source"]["name"] == "конспект.txt"
    assert reuse["exclusions"][0]["passages"] == [span(samples.QUOTED)]


def test_excluding_a_passage_twice_is_one_exclusion(cast, scene):
    for _click in range(2):
        post(cast.instructor, scene.work, "exclude", text="A definition", **span(samples.COPIED))
    reuse = report_for(scene.work, cast.instructor)["reuse"]
    assert len(reuse["exclusions"]) == 1
    assert span(samples.COPIED)["start"] not in [one["start"] for one in reuse["matches"]]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (span(samples.COPIED) | {"text": "  "}, "Give a reason"),
        (span(samples.COPIED) | {"text": "x" * 5001}, "Shorten"),
        ({"start": 5, "end": 10**30, "text": "x"}, "not in the work's text"),
        ({"text": "x"}, "not in the work's text"),
        (span("Мой кот") | {"text": "x"}, "nothing to exclude"),
        ({"source": 999, "text": "x"}, "no such source"),
        ({"source": "one", "text": "x"}, "could not be read"),
    ],
)
def test_a_wrong_exclusion_is_refused_with_its_cause(cast, scene, fields, message):
    assert message in visible_text(post(cast.instructor, scene.work, "exclude", **fields))
    assert not Exclusion.objects.exists()


def test_an_author_can_answer_but_not_review(cast, scene):
    post(cast.student, scene.work, "comment", text="It is from the handout", **span(samples.COPIED))
    assert "It is from the handout" in visible_text(page(cast.instructor, scene.work))
    assert post(cast.student, scene.work, "decide", outcome="accepted").status_code == 404
    with pytest.raises(Rejected):
        review.exclude_source(cast.student, scene.work, scene.paper.pk, "Mine")


def test_only_its_writer_deletes_a_comment(cast, scene):
    answer = review.add_comment(cast.student, scene.work, "An answer")
    post(cast.instructor, scene.work, "delete_comment", item=answer.pk)
    assert Comment.objects.exists()
    post(cast.student, scene.work, "delete_comment", item=answer.pk)
    assert not Comment.objects.exists()


def test_a_decision_freezes_the_version_that_it_rests_on(cast, scene):
    review.exclude_source(cast.instructor, scene.work, scene.paper.pk, "The set reading")
    post(cast.instructor, scene.work, "decide", outcome="revise", text="Cite the textbook")
    post(cast.instructor, scene.work, "certify")
    frozen = report_for(scene.work, cast.instructor, 1)
    assert FrozenVersion.objects.count() == 1

    review.undo_exclusion(cast.instructor, scene.work, Exclusion.objects.get().pk)
    store_report(scene.work, plain_report(TEXT))
    later = [match(samples.MACHINE, holder(scene.work.source, samples.MACHINE))]
    kept_work(cast.outsider, cast.other_assignment, TEXT, later)

    assert report_for(scene.work, cast.instructor, 1) == frozen
    assert shares(cast, scene.work)["matched"] == 0
    assert "has changed since the decision" in visible_text(page(cast.instructor, scene.work))
    assert "27.8%" in visible_text(page(cast.instructor, scene.work, version=1))
    certificate = review.issue_certificate(cast.instructor, scene.work)
    assert (certificate.version.number, certificate.decision) == (2, None)


def test_a_reviewer_is_led_round_the_works_that_have_no_decision(cast, scene):
    assert page(cast.instructor, scene.work).context["next_work"] == scene.earlier.pk
    assert page(cast.student, scene.work).context["next_work"] is None
    review.decide(cast.instructor, scene.earlier, "accepted")
    assert page(cast.instructor, scene.work).context["next_work"] is None


def test_no_decision_rests_on_a_report_that_its_maker_did_not_see(cast, scene):
    seen = report_for(scene.work, cast.instructor)["revision"]
    review.exclude_source(cast.admin, scene.work, scene.paper.pk, "The set reading")
    response = post(cast.instructor, scene.work, "decide", outcome="referred", revision=seen)
    assert "changed while you were reading" in visible_text(response)
    assert not Decision.objects.exists()


def test_exclusions_outlive_a_new_check_unless_the_text_moved(cast, scene):
    review.exclude_passage(cast.instructor, scene.work, reason="A definition", **span(samples.COPIED))
    review.add_comment(cast.instructor, scene.work, "Look here", **span(samples.COPIED))
    excluded = shares(cast, scene.work)
    store_report(scene.work, scene.content)
    assert shares(cast, scene.work) == excluded

    store_report(scene.work, plain_report("Short."))
    report = report_for(scene.work, cast.instructor)
    assert report["reuse"]["exclusions"] == []
    assert [(one["text"], one["start"]) for one in report["review"]["comments"]] == [("Look here", None)]
