"""Assignments, and their works taken together."""

from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from plagcheck import policy
from plagcheck.api.v1.base import Editable, Modelled, Plain, changed, file_of, id_field, valid
from plagcheck.courses import services
from plagcheck.courses.models import Assignment, Detector
from plagcheck.errors import Rejected
from plagcheck.reports import classes, sharing
from plagcheck.reports.models import Report
from plagcheck.reports.views import classes as class_pages
from plagcheck.sources.models import Collection
from plagcheck.submissions.bulk import submit_archive
from plagcheck.submissions.services import recheck_assignment


class DeadlineField(serializers.DateTimeField):
    def enforce_timezone(self, value: datetime) -> datetime:
        # Guessing the zone could make a whole class late.
        if value.tzinfo is None or not 2000 <= value.year <= 2200:
            raise serializers.ValidationError(_("Give a time with its offset, such as 2027-05-20T23:59:59+03:00."))
        return super().enforce_timezone(value)


class IdsField(serializers.ListField):
    def to_representation(self, data: Any) -> list[Any]:
        return [row.pk for row in data.all()]


class AssignmentSerializer(Modelled):
    course = id_field(source="course_id", help_text="It cannot be changed.")
    deadline = DeadlineField(required=False, allow_null=True)
    detectors = serializers.ListField(child=serializers.ChoiceField(Detector.values), allow_empty=False, required=False)
    collections = IdsField(child=id_field(), required=False, max_length=1000, help_text="Shown to instructors.")
    released = serializers.BooleanField(source="released_at", required=False, help_text="Students see full reports.")

    class Meta:
        model = Assignment
        exclude = ("released_at",)
        read_only_fields = ("created_at",)

    def to_representation(self, instance: Assignment) -> dict[str, Any]:
        shown = super().to_representation(instance) | {"released": instance.released_at is not None}
        if not policy.teaches(self.context["request"].user, instance.course):
            del shown["collections"], shown["template_text"]
        return shown


class AssignmentFilterSerializer(Plain):
    course = id_field(required=False)


class ClassFilterSerializer(Plain):
    query = serializers.CharField(required=False, help_text="Words of an author, title or receipt.")
    show = serializers.ChoiceField(list(classes.FILTERS), required=False)
    sort = serializers.ChoiceField([sign + name for name in classes.SORTS for sign in ("", "-")], required=False)


class SummarySerializer(Modelled):
    """A figure is null unless it was measured."""

    class Meta:
        model = Report
        exclude = ("submission", "format", "content", "checked_at", "updated_at")


class ClassWorkSerializer(Plain):
    submission = serializers.IntegerField(source="work.pk")
    author = serializers.CharField()
    title = serializers.CharField()
    created_at = serializers.DateTimeField(source="work.created_at")


class ResultSerializer(ClassWorkSerializer):
    status = serializers.CharField(source="work.status")
    attempt = serializers.IntegerField(source="work.attempt")
    late = serializers.BooleanField(source="work.late")
    summary = SummarySerializer(source="report", allow_null=True)
    decision = serializers.CharField()


class PairSerializer(Plain):
    """`first` arrived first. That does not say who copied."""

    first = ClassWorkSerializer()
    first_attempt = serializers.IntegerField(help_text="The attempt that arrived first, perhaps replaced since.")
    first_at = serializers.DateTimeField(help_text="When that attempt arrived.")
    second = ClassWorkSerializer()
    share = serializers.FloatField()
    unexplained_share = serializers.FloatField(help_text="The part of `share` that no collection holds.")


class ArchiveSerializer(Plain):
    file = serializers.FileField(help_text="A ZIP as Moodle or Canvas exports it.")


class SkippedSerializer(Plain):
    name = serializers.CharField()
    message = serializers.CharField()


class ArchiveResultSerializer(Plain):
    submissions = serializers.ListField(child=serializers.IntegerField())
    repeated = serializers.IntegerField(help_text="Files that the assignment already had.")
    unmatched = serializers.ListField(child=serializers.CharField(), help_text="Added, but of no known student.")
    skipped = SkippedSerializer(many=True)


class QueuedSerializer(Plain):
    queued = serializers.IntegerField()


@extend_schema_view(
    list=extend_schema(summary="List assignments", parameters=[AssignmentFilterSerializer]),
    create=extend_schema(summary="Make an assignment"),
    retrieve=extend_schema(summary="Read an assignment"),
    partial_update=extend_schema(summary="Change its settings, or release its results"),
    destroy=extend_schema(summary="Delete an assignment, with its works"),
)
class Assignments(Editable, mixins.ListModelMixin, mixins.CreateModelMixin):
    """Assignments of the courses that you teach or attend."""

    model, serializer_class = Assignment, AssignmentSerializer

    def readable(self) -> QuerySet[Assignment]:
        if self.action not in ("list", "retrieve"):
            return self.changeable()
        wanted = valid(AssignmentFilterSerializer, self.request.query_params)
        return policy.assignments_for(self.user).filter(**wanted).prefetch_related("collections")

    def changeable(self) -> QuerySet[Assignment]:
        return policy.taught_assignments(self.user)

    def perform_create(self, serializer: Any) -> None:
        course = get_object_or_404(policy.taught_courses(self.user), pk=serializer.validated_data["course_id"])
        serializer.instance = Assignment(course=course)
        self.perform_update(serializer)

    @transaction.atomic
    def perform_update(self, serializer: Any) -> None:
        assignment, given = serializer.instance, dict(serializer.validated_data)
        if given.pop("course_id", assignment.course_id) != assignment.course_id:
            raise serializers.ValidationError({"course": _("An assignment cannot move to another course.")})
        if "detectors" in given:
            given["detectors"] = [name for name in Detector.values if name in given["detectors"]]
        was_released = assignment.released_at is not None
        released, ids = given.pop("released_at", was_released), given.pop("collections", None)
        collections = None if ids is None else self._collections(assignment, set(ids))
        services.save_assignment(self.user, changed(assignment, given), collections)
        if released != was_released:
            services.set_released(self.user, assignment, released)

    def perform_destroy(self, instance: Assignment) -> None:
        services.delete_assignment(self.user, instance)

    @extend_schema(summary="The class table", parameters=[ClassFilterSerializer], responses=ResultSerializer(many=True))
    @action(["GET"], detail=True)
    def results(self, request: Request, pk: int) -> Response:
        rows = classes.class_rows(self.get_object(), self.user, **valid(ClassFilterSerializer, request.query_params))
        return self.page_of(rows, ResultSerializer)

    @extend_schema(summary="Who shares text with whom, closest first", responses=PairSerializer(many=True))
    @action(["GET"], detail=True)
    def pairs(self, request: Request, pk: int) -> Response:
        assignment = self.get_object()
        return self.page_of(sharing.pairs(assignment, classes.class_rows(assignment, self.user)), PairSerializer)

    @extend_schema(
        summary="Download the class table", parameters=[ClassFilterSerializer], responses=file_of("text/csv")
    )
    def results_csv(self, request: Request, pk: int) -> HttpResponse:
        return class_pages.class_csv(request._request, pk)

    @extend_schema(
        summary="Download all PDFs", parameters=[ClassFilterSerializer], responses=file_of("application/zip")
    )
    def reports_zip(self, request: Request, pk: int) -> StreamingHttpResponse:
        return class_pages.class_pdfs(request._request, pk)

    @extend_schema(
        summary="Upload a class's works", request=ArchiveSerializer, responses={202: ArchiveResultSerializer}
    )
    @action(["POST"], detail=True, parser_classes=[MultiPartParser])
    def archive(self, request: Request, pk: int) -> Response:
        result = submit_archive(self.user, self.get_object(), valid(ArchiveSerializer, request.data)["file"])
        answer = {
            "submissions": [work.pk for work in result.works],
            "repeated": result.repeated,
            "unmatched": result.unmatched,
            "skipped": [{"name": name, "message": message} for name, message in result.skipped],
        }
        return Response(answer, 202)

    @extend_schema(summary="Check all its current works again", request=None, responses={202: QueuedSerializer})
    @action(["POST"], detail=True)
    def recheck(self, request: Request, pk: int) -> Response:
        return Response({"queued": recheck_assignment(self.user, self.get_object())}, 202)

    def _collections(self, assignment: Assignment, ids: set[int]) -> list[Collection]:
        """What a co-instructor attached may stay."""
        found = set(Collection.objects.usable_by(self.user).filter(pk__in=ids))
        found |= set(assignment.collections.filter(pk__in=ids) if assignment.pk else ())
        if len(found) < len(ids):
            raise Rejected("unknown_collection", _("You can use no collection with this id."))
        return list(found)


files = Assignments.downloads("assignments", {"results.csv": "results_csv", "reports.zip": "reports_zip"})
