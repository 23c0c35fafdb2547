"""Handing in works, and reading their reports."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_field, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from plagcheck import policy
from plagcheck.api.schema import ProblemSerializer
from plagcheck.api.v1.base import Modelled, Plain, file_of, id_field, valid
from plagcheck.api.v1.reviews import Reviewing
from plagcheck.errors import Rejected
from plagcheck.reports import downloads, pdf
from plagcheck.reports.models import Certificate
from plagcheck.reports.presentation import download_name, report_for
from plagcheck.reports.views.responses import CSV, download
from plagcheck.sources.models import Collection
from plagcheck.sources.services import collection_named
from plagcheck.submissions import problems, services
from plagcheck.submissions.downloads import file_response
from plagcheck.submissions.models import Status, Submission
from plagcheck.users.models import User


class SubmissionSerializer(Modelled):
    """Under blind marking, a code stands in for the title, the author and the file's name."""

    title = serializers.SerializerMethodField()
    author = serializers.SerializerMethodField()
    authors = serializers.SerializerMethodField(help_text="Usernames. Empty under blind marking.")
    file_name = serializers.SerializerMethodField()
    external_id = serializers.SerializerMethodField(help_text="Shown only to whoever uploaded the work.")
    stage = serializers.CharField(help_text="While it runs: reading, reuse, writing or report.")
    error = serializers.SerializerMethodField(help_text="Why it failed or, while it is queued, why it must wait.")

    class Meta:
        model = Submission
        fields: tuple[str, ...] = (
            *("id", "status", "stage", "error", "assignment", "external_id", "title", "author", "authors", "file_name"),
            *("receipt", "sha256", "size", "attempt", "is_current", "late", "created_at", "finished_at"),
        )

    @property
    def user(self) -> User:
        user: User = self.context["request"].user
        return user

    def get_title(self, work: Submission) -> str:
        return policy.title_label(self.user, work)

    def get_author(self, work: Submission) -> str:
        return policy.author_label(self.user, work)

    def get_authors(self, work: Submission) -> list[str]:
        return [] if policy.is_blind(self.user, work) else [author.username for author in work.authors.all()]

    def get_file_name(self, work: Submission) -> str:
        return policy.file_label(self.user, work)

    def get_external_id(self, work: Submission) -> str:
        return work.external_id if work.uploaded_by_id == self.user.pk else ""

    @extend_schema_field(ProblemSerializer(allow_null=True))
    def get_error(self, work: Submission) -> dict[str, str] | None:
        return {"code": work.error_code, "message": problems.advice(work)} if work.error_code else None


class SubmissionWithReportSerializer(SubmissionSerializer):
    report = serializers.SerializerMethodField(help_text="As far as you may see it. Null until the first check ends.")

    class Meta(SubmissionSerializer.Meta):
        fields = (*SubmissionSerializer.Meta.fields, "report")

    def get_report(self, work: Submission) -> dict[str, Any] | None:
        version = _version(self.context["request"])
        if work.status == Status.FAILED and version is None:
            return {"file": self.get_file_name(work), "status": "failed", "error": self.get_error(work)}
        report = report_for(work, self.user, version)
        if version and report is None:
            raise Http404
        return report


class OneOrMany(serializers.ListField):
    def to_internal_value(self, data: Any) -> list[Any]:
        return super().to_internal_value([data] if isinstance(data, str) else data)


class UploadSerializer(Plain):
    file = serializers.FileField(required=False, allow_empty_file=True)
    text = serializers.CharField(required=False, trim_whitespace=False, help_text="In place of a file.")
    assignment = id_field(required=False)
    collection = OneOrMany(
        child=serializers.CharField(), required=False, max_length=100, help_text="By name, with no assignment."
    )
    authors = OneOrMany(child=serializers.CharField(), required=False, max_length=50, help_text="Usernames.")
    author_name = serializers.CharField(required=False, max_length=200, help_text="For an author with no account.")
    title = serializers.CharField(required=False, max_length=255)
    external_id = serializers.CharField(required=False, max_length=200, help_text="Makes the call safe to repeat.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("file" in attrs) == ("text" in attrs):
            raise serializers.ValidationError(_("Give either file or text."))
        return attrs


class SubmissionFilterSerializer(Plain):
    assignment = id_field(required=False)
    status = serializers.ChoiceField(Status.values, required=False)
    external_id = serializers.CharField(required=False, help_text="Among your own uploads.")


class VersionSerializer(Plain):
    version = serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, required=False, help_text="The frozen version of a decision or certificate."
    )


def _version(request: Request) -> int | None:
    return valid(VersionSerializer, request.query_params).get("version")


@extend_schema_view(
    list=extend_schema(summary="List works, newest first", parameters=[SubmissionFilterSerializer]),
    retrieve=extend_schema(summary="Read a work's state and report", parameters=[VersionSerializer]),
    destroy=extend_schema(summary="Delete a work from files, indexes and other reports"),
)
class Submissions(mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, Reviewing):
    """Works that you wrote or may review."""

    model, serializer_class = Submission, SubmissionSerializer

    def get_serializer_class(self) -> Any:
        return SubmissionWithReportSerializer if self.action == "retrieve" else self.serializer_class

    def get_parsers(self) -> list[Any]:
        return super().get_parsers() if self.detail else [MultiPartParser(), JSONParser()]

    def readable(self) -> QuerySet[Submission]:
        works = policy.submissions_for(self.user).prefetch_related("authors")
        wanted = valid(SubmissionFilterSerializer, self.request.query_params) if self.action == "list" else {}
        return works.filter(**wanted, **({"uploaded_by": self.user} if "external_id" in wanted else {}))

    def changeable(self) -> QuerySet[Submission]:
        return policy.reviewable_submissions(self.user)

    @extend_schema(
        summary="Hand in a work",
        description="202 for a new work, and 200 where `external_id` names the same work, sent before.",
        request=UploadSerializer,
        responses={202: SubmissionSerializer, 200: SubmissionSerializer},
    )
    def create(self, request: Request) -> Response:
        given = valid(UploadSerializer, request.data)
        upload = given.pop("file") if "file" in given else services.pasted(given.pop("text"))
        if "assignment" in given:
            given["assignment"] = get_object_or_404(policy.assignments_for(self.user), pk=given["assignment"])
        if "authors" in given:
            given["authors"] = _users(given["authors"])
        collections = [self._collection(name) for name in given.pop("collection", ())]
        work, created = services.submit(self.user, upload, collections=collections, **given)
        return Response(self.get_serializer(work).data, 202 if created else 200)

    def perform_destroy(self, instance: Submission) -> None:
        services.delete(self.user, instance)

    @extend_schema(summary="Check a work again", request=None, responses={202: SubmissionSerializer})
    @action(["POST"], detail=True)
    def recheck(self, request: Request, pk: int) -> Response:
        services.recheck(self.user, work := self.get_object())
        return Response(self.get_serializer(work).data, 202)

    @extend_schema(summary="Download the work as uploaded", responses=file_of("application/octet-stream"))
    @action(["GET"], detail=True)
    def file(self, request: Request, pk: int) -> FileResponse:
        return file_response(self.user, self.get_object())

    @extend_schema(summary="Download the report", parameters=[VersionSerializer], responses=file_of("application/pdf"))
    def report_pdf(self, request: Request, pk: int) -> HttpResponse:
        content = pdf.report_pdf(work := self.get_object(), self.user, _version(request))
        return download(content, download_name(work, self.user, "pdf"), "application/pdf")

    @extend_schema(summary="Download a certificate", responses=file_of("application/pdf"))
    def certificate_pdf(self, request: Request, pk: int, number: int) -> HttpResponse:
        work = self.get_object()
        content = pdf.certificate_pdf(get_object_or_404(Certificate, submission=work, pk=number), self.user)
        return download(content, download_name(work, self.user, "pdf", "certificate"), "application/pdf")

    @extend_schema(summary="Download the text with its grammar corrected", responses=file_of("text/plain"))
    def corrected_text(self, request: Request, pk: int) -> HttpResponse:
        content = downloads.corrected_text_file(report_for(work := self.get_object(), self.user) or {})
        return download(content, download_name(work, self.user, "txt", "corrected"), "text/plain; charset=utf-8")

    @extend_schema(summary="Download the links between its sentences", responses=file_of("text/csv"))
    def coherence_csv(self, request: Request, pk: int) -> HttpResponse:
        content = downloads.coherence_csv(report_for(work := self.get_object(), self.user) or {})
        return download(content, download_name(work, self.user, "csv", "coherence"), CSV)

    def _collection(self, name: str) -> Collection:
        if collection := collection_named(self.user, name):
            return collection
        raise Rejected("unknown_collection", _("You can use no collection of this name, or several have it."))


def _users(usernames: list[str]) -> list[User]:
    names = set(map(User.normalize_username, usernames))
    found = list(User.objects.filter(username__in=names))
    if len(found) < len(names):  # The same answer as for an account outside the course.
        raise Rejected("not_enrolled", _("Every author must be a student of this course."))
    return found


files = Submissions.downloads(
    "submissions",
    {
        "report.pdf": "report_pdf",
        "certificates/<int:number>.pdf": "certificate_pdf",
        "corrected.txt": "corrected_text",
        "coherence.csv": "coherence_csv",
    },
)
