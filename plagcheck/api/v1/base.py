"""What the API's views share."""

from collections.abc import Sequence
from typing import Any, cast

from django.db.models import Model, QuerySet
from django.http import Http404
from django.urls import URLPattern, path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, views, viewsets
from rest_framework.permissions import SAFE_METHODS, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from plagcheck.users.models import User

Plain = serializers.Serializer[Any]
Modelled = serializers.ModelSerializer[Any]


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=2**63 - 1, **options)


def file_of(media_type: str) -> dict[tuple[int, str], Any]:
    """For `responses`, where the answer is a download."""
    return {(200, media_type): OpenApiTypes.BINARY}


def valid(serializer: type[Plain], data: Any) -> dict[str, Any]:
    given = serializer(data=data)
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)


def changed(row: Any, fields: dict[str, Any]) -> Any:
    """`row` with these values, for a service to save."""
    for name, value in fields.items():
        setattr(row, name, value)
    return row


class Teachers(IsAuthenticated):
    """Others get 404, as for anything that they may not see."""

    def has_permission(self, request: Request, view: views.APIView) -> bool:
        if not isinstance(request.user, User):
            return False
        if not self.admits(request.user):
            raise Http404
        return True

    def admits(self, user: User) -> bool:
        return user.can_teach


class Admins(Teachers):
    def admits(self, user: User) -> bool:
        return user.is_admin


class Resource(viewsets.GenericViewSet[Any]):
    """Objects are looked up in `readable`, or for a change in `changeable`, so that any other answers 404."""

    model: type[Model]
    lookup_value_converter = "int"
    http_method_names = ["get", "post", "patch", "delete", "head"]

    @property
    def user(self) -> User:
        return cast("User", self.request.user)

    def readable(self) -> QuerySet[Any]:
        return self.model._default_manager.all()

    def changeable(self) -> QuerySet[Any]:
        return self.readable()

    def get_queryset(self) -> QuerySet[Any]:
        if getattr(self, "swagger_fake_view", False):
            return self.model._default_manager.none()
        return self.readable() if self.request.method in SAFE_METHODS else self.changeable()

    @classmethod
    def downloads(cls, prefix: str, methods: dict[str, str]) -> list[URLPattern]:
        """Addresses that end as files do. The router would put a slash after them."""
        return [
            path(f"{prefix}/<int:pk>/{name}", cls.as_view({"get": method}, detail=True), name=f"{prefix}-{method}")
            for name, method in methods.items()
        ]

    def page_of(self, items: QuerySet[Any] | Sequence[Any], serializer: type[Plain]) -> Response:
        page = self.paginate_queryset(cast("Any", items))
        return self.get_paginated_response(serializer(page, many=True, context=self.get_serializer_context()).data)


class Editable(mixins.RetrieveModelMixin, mixins.UpdateModelMixin, mixins.DestroyModelMixin, Resource):
    pass


@extend_schema(exclude=True)
class Nothing(views.APIView):
    """So that a mistyped address, too, gets the API's shape of error."""

    def initial(self, request: Request, *arguments: Any, **options: Any) -> None:
        super().initial(request, *arguments, **options)
        raise Http404
