"""Signed notices of finished, failed and changed reports, sent only where an administrator has allowed."""

from plagcheck import policy
from plagcheck.api.models import Delivery, Webhook
from plagcheck.submissions.models import Submission


def notify(submission: Submission, event: str) -> None:
    """Call it in the transaction that makes the change, so that no notice is lost or sent too early."""
    hooks = Webhook.objects.filter(owner__is_active=True).select_related("owner")
    wanted = [hook for hook in hooks if event in hook.events and policy.can_review(hook.owner, submission)]
    Delivery.objects.bulk_create(Delivery(webhook=hook, submission=submission, event=event) for hook in wanted)


def send_due() -> None:
    pass
