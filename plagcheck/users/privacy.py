"""Handing over, or erasing, all that the site holds about one person."""

import json
import shutil
import tempfile
import zipfile
from typing import IO, Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.db.models import Q
from django.utils.text import get_valid_filename
from django.utils.translation import gettext as _

from plagcheck.audit.models import AuditEntry
from plagcheck.audit.services import record
from plagcheck.errors import Rejected
from plagcheck.submissions.models import Submission
from plagcheck.submissions.services import purge
from plagcheck.users.models import User
from plagcheck.users.services import ensure_admin

WORK_FIELDS = ("receipt", "title", "file_name", "sha256", "attempt", "late", "created_at", "status", "error_code")


def export_user(actor: User, user: User) -> IO[bytes]:
    """A ZIP in a temporary file. Its reports are as their author sees them, so they name no other student."""
    from plagcheck.reports.presentation import report_for

    ensure_admin(actor)
    target = tempfile.TemporaryFile()  # noqa: SIM115 - the caller closes it
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("account.json", _json(_account(user)))
        for work in user.works.select_related("assignment__course"):
            folder = f"works/{work.receipt}"
            about = {field: getattr(work, field) for field in WORK_FIELDS}
            if work.assignment:
                about |= {"assignment": work.assignment.title, "course": work.assignment.course.title}
            archive.writestr(f"{folder}/work.json", _json(about))
            if report := report_for(work, user):
                archive.writestr(f"{folder}/report.json", _json(report))
            if work.file.storage.exists(work.file.name or ""):
                name = get_valid_filename(f"file-{work.file_name[-100:]}")
                with work.file.open() as stored, archive.open(f"{folder}/{name}", "w") as entry:
                    shutil.copyfileobj(stored, entry)
    record(actor, "user.exported", user)
    target.seek(0)
    return target


def _json(value: object) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2)


def _account(user: User) -> dict[str, Any]:
    entries = AuditEntry.objects.filter(Q(actor=user) | Q(target_type="user", target_id=str(user.pk)))
    return {
        **{field: getattr(user, field) for field in ("username", "name", "email", "role", "date_joined", "last_login")},
        "courses": list(user.attended_courses.values("title", "term")),
        "tokens": list(user.tokens.values("name", "created_at", "last_used_at")),
        "comments": list(user.report_comments.values("submission__receipt", "text", "created_at")),
        "log": list(entries.values("at", "action", "target_type", "target_id")),
    }


def erase_user(actor: User, user: User) -> None:
    ensure_admin(actor)
    if user.can_teach:
        raise Rejected("not_a_student", _("Only students can be erased. Deactivate an instructor instead."))
    if user.collections.exists():
        raise Rejected("owns_collections", _("This user still owns collections. Delete them first."))
    shared = Submission.authors.through.objects.exclude(user=user).values("submission")
    purge(actor, user.works.exclude(pk__in=shared))
    with transaction.atomic():
        purge(actor, user.works.exclude(pk__in=shared))  # Those that came in meanwhile.
        user.report_comments.all().delete()
        record(actor, "user.erased", user)
        user.delete()
