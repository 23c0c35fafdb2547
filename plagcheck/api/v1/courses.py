"""Courses and their people."""

from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from plagcheck import policy
from plagcheck.api.v1.base import Editable, Modelled, Plain, changed, file_of, valid
from plagcheck.courses import roster, services
from plagcheck.courses.models import Course
from plagcheck.errors import Rejected
from plagcheck.reports.views.responses import CSV, download
from plagcheck.users.links import absolute
from plagcheck.users.models import User
from plagcheck.users.services import find_user


class CourseSerializer(Modelled):
    join_link = serializers.SerializerMethodField(help_text="Shown to the course's instructors.")

    class Meta:
        model = Course
        fields = ("id", "title", "term", "join_open", "join_link", "archived", "created_at")
        read_only_fields = ("created_at",)

    def get_join_link(self, course: Course) -> str | None:
        shown = policy.teaches(self.context["request"].user, course)
        return absolute(reverse("courses:join", args=[course.join_code])) if shown else None


class MemberSerializer(Modelled):
    teaches = serializers.BooleanField()

    class Meta:
        model = User
        fields = ("id", "username", "name", "email", "teaches")


class NewMemberSerializer(Plain):
    user = serializers.CharField(max_length=254, help_text="A username or an e-mail address.")
    teaches = serializers.BooleanField(default=False)


class JoinSerializer(Plain):
    code = serializers.CharField(max_length=32, help_text="The last part of the course's link.")


class RosterSerializer(Plain):
    file = serializers.FileField(help_text="CSV with a column “email” or “username”, and “name”.")


class RosterProblemSerializer(Plain):
    line = serializers.IntegerField()
    message = serializers.CharField()


class RosterResultSerializer(Plain):
    enrolled = serializers.IntegerField()
    created = serializers.IntegerField(help_text="New accounts, which are among `enrolled`.")
    already = serializers.IntegerField()
    problems = RosterProblemSerializer(many=True)


@extend_schema_view(
    list=extend_schema(summary="List your courses"),
    create=extend_schema(summary="Make a course, which you then teach"),
    retrieve=extend_schema(summary="Read a course"),
    partial_update=extend_schema(summary="Change, archive or restore a course"),
    destroy=extend_schema(summary="Delete a course, with its works"),
)
class Courses(Editable, mixins.ListModelMixin, mixins.CreateModelMixin):
    """Courses that you teach or attend."""

    model, serializer_class = Course, CourseSerializer

    def readable(self) -> QuerySet[Course]:
        return self.changeable() if self.action == "members" else policy.courses_for(self.user)

    def changeable(self) -> QuerySet[Course]:
        return policy.taught_courses(self.user)

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = Course()
        self.perform_update(serializer)

    @transaction.atomic
    def perform_update(self, serializer: Any) -> None:
        course, given = serializer.instance, dict(serializer.validated_data)
        archived = given.pop("archived", course.archived)
        services.save_course(self.user, changed(course, given))
        if archived != course.archived:
            services.set_archived(self.user, course, archived)

    def perform_destroy(self, instance: Course) -> None:
        services.delete_course(self.user, instance)

    @extend_schema(summary="Join a course by its code", request=JoinSerializer)
    @action(["POST"], detail=False)
    def join(self, request: Request) -> Response:
        course = get_object_or_404(Course, join_code=valid(JoinSerializer, request.data)["code"])
        services.join(self.user, course)
        return Response(self.get_serializer(course).data)

    @extend_schema(summary="Replace its link", request=None)
    @action(["POST"], detail=True, url_path="renew-link")
    def renew_link(self, request: Request, pk: int) -> Response:
        services.renew_join_code(self.user, course := self.get_object())
        return Response(self.get_serializer(course).data)

    @extend_schema(summary="List its instructors and students", responses=MemberSerializer(many=True))
    @action(["GET"], detail=True)
    def members(self, request: Request, pk: int) -> Response:
        return self.page_of(_members(self.get_object()), MemberSerializer)

    @extend_schema(
        summary="Add someone who has an account", request=NewMemberSerializer, responses={201: MemberSerializer}
    )
    @members.mapping.post
    def add_member(self, request: Request, pk: int) -> Response:
        course, given = self.get_object(), valid(NewMemberSerializer, request.data)
        if (person := find_user(given["user"])) is None:
            raise Rejected("unknown_user", _("No account has this username or e-mail."))
        (services.add_instructor if given["teaches"] else services.add_student)(self.user, course, person)
        return Response(MemberSerializer(_members(course).get(pk=person.pk)).data, 201)

    @extend_schema(summary="Remove someone. Their works stay")
    @action(["DELETE"], detail=True, url_path="members/<int:user>")
    def remove_member(self, request: Request, pk: int, user: int) -> Response:
        course = self.get_object()
        services.remove_member(self.user, course, get_object_or_404(_members(course), pk=user))
        return Response(status=204)

    @extend_schema(summary="Enrol a class list", request=RosterSerializer, responses=RosterResultSerializer)
    @action(["POST"], detail=True, url_path="roster", parser_classes=[MultiPartParser])
    def import_roster(self, request: Request, pk: int) -> Response:
        course, upload = self.get_object(), valid(RosterSerializer, request.data)["file"]
        result = roster.import_roster(self.user, course, upload.read(roster.MAX_BYTES + 1))
        return Response(asdict(result) | {"problems": [{"line": n, "message": why} for n, why in result.problems]})

    @extend_schema(
        summary="Issue password links for the accounts you enrolled", request=None, responses=file_of("text/csv")
    )
    @action(["POST"], detail=True)
    def invitations(self, request: Request, pk: int) -> HttpResponse:
        return download(roster.invitation_links(self.user, self.get_object()), "invitations.csv", CSV)


def _members(course: Course) -> QuerySet[User]:
    people = User.objects.filter(Q(pk__in=course.students.all()) | Q(pk__in=course.instructors.all()))
    return people.annotate(teaches=Exists(course.instructors.filter(pk=OuterRef("pk")))).order_by(
        "-teaches", "username"
    )
