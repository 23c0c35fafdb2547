from django.http import FileResponse, Http404

from plagcheck import policy
from plagcheck.submissions.models import Submission
from plagcheck.users.models import User


def file_response(user: User, work: Submission) -> FileResponse:
    """The file as uploaded, for a user who may see the work. A browser saves it and never runs it."""
    if not work.file.storage.exists(work.file.name or ""):
        raise Http404
    return FileResponse(
        work.file.open(),
        as_attachment=True,
        filename=policy.file_label(user, work),
        content_type="application/octet-stream",
        headers={"Content-Security-Policy": "default-src 'none'; sandbox"},
    )
