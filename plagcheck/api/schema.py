"""What the OpenAPI description cannot infer from the views."""

from typing import Any

from drf_spectacular.authentication import TokenScheme
from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers


class HashedTokenScheme(TokenScheme):
    target_class = "plagcheck.api.authentication.TokenAuthentication"
    priority = 1


class ProblemSerializer(serializers.Serializer[Any]):
    code = serializers.CharField(help_text="Stable, for programs.")
    message = serializers.CharField(help_text="For people. It says what to do.")


class ErrorDetailSerializer(ProblemSerializer):
    def get_fields(self) -> dict[str, Any]:
        by_field = serializers.DictField(child=serializers.ListField(child=serializers.CharField()), required=False)
        return super().get_fields() | {"fields": by_field}


class ErrorSerializer(serializers.Serializer[Any]):
    error = ErrorDetailSerializer()


class Schema(AutoSchema):
    def get_operation(self, *arguments: Any, **options: Any) -> Any:
        operation = super().get_operation(*arguments, **options)
        if operation:
            error = {"application/json": {"schema": self.resolve_serializer(ErrorSerializer, "response").ref}}
            operation["responses"]["default"] = {"description": "An error", "content": error}
        return operation
