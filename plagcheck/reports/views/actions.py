"""The forms of the report page. Each returns to the place in the report that it was sent from."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from plagcheck import policy
from plagcheck.errors import Rejected
from plagcheck.reports import review
from plagcheck.submissions.models import Submission
from plagcheck.users.access import viewer
from plagcheck.users.models import User

Action = Callable[[User, Submission, dict[str, Any]], str]


class ActionForm(forms.Form):
    """Only parses. The rules, and their messages, are those of `review`."""

    source = forms.IntegerField(required=False, min_value=0, max_value=2**63 - 1)
    item = forms.IntegerField(required=False, min_value=0, max_value=2**63 - 1)
    start = forms.IntegerField(required=False)
    end = forms.IntegerField(required=False)
    revision = forms.IntegerField(required=False)
    text = forms.CharField(required=False)
    outcome = forms.CharField(required=False)
    shared = forms.BooleanField(required=False)


def _view(action: Action, *, for_authors: bool = False) -> Callable[..., HttpResponse]:
    @require_POST
    def view(request: HttpRequest, pk: int) -> HttpResponse:
        user = viewer(request)
        allowed = policy.submissions_for(user) if for_authors else policy.reviewable_submissions(user)
        submission = get_object_or_404(allowed, pk=pk)
        form = ActionForm(request.POST)
        try:
            if not form.is_valid():
                raise Rejected("invalid", _("The form could not be read. Reload the page and try again."))
            messages.success(request, action(user, submission, form.cleaned_data))
        except Rejected as refusal:
            messages.error(request, refusal.message)
        layer = urlencode({"layer": request.POST.get("layer", "review")})
        return redirect(f"{reverse('reports:report', args=[pk])}?{layer}")

    return view


def _exclude(user: User, submission: Submission, given: dict[str, Any]) -> str:
    if given["source"] is not None:
        review.exclude_source(user, submission, given["source"], given["text"])
        return _("The source is excluded, and the shares are recounted.")
    review.exclude_passage(user, submission, given["start"], given["end"], given["text"])
    return _("The passage is excluded, and the shares are recounted.")


def _undo(user: User, submission: Submission, given: dict[str, Any]) -> str:
    review.undo_exclusion(user, submission, given["item"])
    return _("The exclusion is undone, and the shares are recounted.")


def _comment(user: User, submission: Submission, given: dict[str, Any]) -> str:
    comment = review.add_comment(
        user, submission, given["text"], start=given["start"], end=given["end"], shared=given["shared"]
    )
    return _("Your answer is saved. Your instructors can read it.") if comment.is_answer else _("The comment is saved.")


def _delete_comment(user: User, submission: Submission, given: dict[str, Any]) -> str:
    review.delete_comment(user, submission, given["item"])
    return _("The comment is deleted.")


def _decide(user: User, submission: Submission, given: dict[str, Any]) -> str:
    decision = review.decide(user, submission, given["outcome"], given["text"], revision=given["revision"])
    return _("The decision is recorded. It rests on version %(number)d of the report, which is now frozen.") % {
        "number": decision.version.number
    }


def _certify(user: User, submission: Submission, given: dict[str, Any]) -> str:
    review.issue_certificate(user, submission, revision=given["revision"])
    return _("The certificate is ready to download.")


exclude = _view(_exclude)
undo = _view(_undo)
comment = _view(_comment, for_authors=True)
delete_comment = _view(_delete_comment, for_authors=True)
decide = _view(_decide)
certify = _view(_certify)
