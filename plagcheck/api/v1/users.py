"""Accounts, the audit log and the retention period."""

from typing import Any, cast

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers, views
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from plagcheck.api.v1.base import Admins, Editable, Modelled, Plain, Resource, changed, file_of, valid
from plagcheck.audit.models import AuditEntry
from plagcheck.forms import matching
from plagcheck.users import privacy, services
from plagcheck.users.models import SitePolicy, User


class UserSerializer(Modelled):
    class Meta:
        model = User
        fields = ("id", "username", "name", "email", "role", "is_active", "date_joined")
        read_only_fields = ("date_joined",)
        # The service checks that it is free, after putting it in lower case.
        extra_kwargs = {"username": {"validators": User._meta.get_field("username").validators}}


class PasswordLinkSerializer(Plain):
    password_link = serializers.CharField(help_text="Where the account's owner chooses a password. It works once.")


class InvitedUserSerializer(UserSerializer, PasswordLinkSerializer):
    class Meta(UserSerializer.Meta):
        fields = (*UserSerializer.Meta.fields, "password_link")  # type: ignore[assignment]


class SearchSerializer(Plain):
    q = serializers.CharField(required=False, default="", allow_blank=True, help_text="Words to look for.")


@extend_schema_view(
    list=extend_schema(summary="List accounts", parameters=[SearchSerializer]),
    retrieve=extend_schema(summary="Read an account"),
    partial_update=extend_schema(summary="Rename an account, change its role, or deactivate it"),
    destroy=extend_schema(summary="Erase a student, with their works"),
)
class Users(Editable, mixins.ListModelMixin):
    """For administrators."""

    model, serializer_class, permission_classes = User, UserSerializer, (Admins,)

    def readable(self) -> QuerySet[User]:
        query = valid(SearchSerializer, self.request.query_params)["q"]
        return matching(User.objects.order_by("pk"), query, "username", "name", "email")

    @extend_schema(summary="Invite someone", responses={201: InvitedUserSerializer})
    def create(self, request: Request) -> Response:
        invited = User(**valid(UserSerializer, request.data))
        link = services.invite(self.user, invited)
        return Response({**UserSerializer(invited).data, "password_link": link}, 201)

    def perform_update(self, serializer: Any) -> None:
        services.update_user(self.user, changed(serializer.instance, serializer.validated_data))

    def perform_destroy(self, instance: User) -> None:
        privacy.erase_user(self.user, instance)

    @extend_schema(summary="Issue a link for a new password", request=None, responses=PasswordLinkSerializer)
    @action(["POST"], detail=True, url_path="reset-link")
    def reset_link(self, request: Request, pk: int) -> Response:
        return Response({"password_link": services.reset_link(self.user, self.get_object())})

    @extend_schema(summary="Export all that is held about a person", responses=file_of("application/zip"))
    @action(["GET"], detail=True)
    def export(self, request: Request, pk: int) -> FileResponse:
        archive = privacy.export_user(self.user, self.get_object())
        return FileResponse(archive, as_attachment=True, filename=f"user-{pk}.zip", content_type="application/zip")


class Me(views.APIView):
    @extend_schema(summary="Whose token this is", responses=UserSerializer, tags=["users"])
    def get(self, request: Request) -> Response:
        return Response(UserSerializer(request.user).data)


class AuditEntrySerializer(Modelled):
    class Meta:
        model = AuditEntry
        fields = ("id", "at", "actor", "action", "target_type", "target_id", "details")


@extend_schema_view(list=extend_schema(summary="Read the audit log, newest first", parameters=[SearchSerializer]))
class Audit(mixins.ListModelMixin, Resource):
    """For administrators."""

    model, serializer_class, permission_classes = AuditEntry, AuditEntrySerializer, (Admins,)

    def readable(self) -> QuerySet[AuditEntry]:
        query = valid(SearchSerializer, self.request.query_params)["q"]
        return matching(AuditEntry.objects.all(), query, "action", "actor__username", "target_id")


class RetentionSerializer(Plain):
    days = serializers.IntegerField(
        min_value=1, max_value=36500, allow_null=True, help_text="Older works are deleted. Null keeps them for ever."
    )


@extend_schema(tags=["users"], request=RetentionSerializer, responses=RetentionSerializer)
class Retention(views.APIView):
    """For administrators."""

    permission_classes = (Admins,)

    @extend_schema(summary="How long works are kept")
    def get(self, request: Request) -> Response:
        return Response({"days": SitePolicy.load().retention_days})

    @extend_schema(summary="Set how long works are kept")
    def put(self, request: Request) -> Response:
        services.set_retention(cast("User", request.user), **valid(RetentionSerializer, request.data))
        return self.get(request)
