"""Webhooks, and the addresses that they may have."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from plagcheck.api import webhooks
from plagcheck.api.models import AllowedOrigin, Delivery, Event, Webhook
from plagcheck.api.v1.base import Admins, Modelled, Resource, Teachers, valid


class WebhookSerializer(Modelled):
    events = serializers.ListField(child=serializers.ChoiceField(Event.values), allow_empty=False, default=Event.values)

    class Meta:
        model = Webhook
        fields = ("id", "url", "events", "created_at")
        read_only_fields = ("created_at",)


class NewWebhookSerializer(WebhookSerializer):
    secret = serializers.CharField(help_text="Signs the notices. It is not shown again.")

    class Meta(WebhookSerializer.Meta):
        fields = (*WebhookSerializer.Meta.fields, "secret")  # type: ignore[assignment]


class DeliverySerializer(Modelled):
    id = serializers.UUIDField(source="message_id")

    class Meta:
        model = Delivery
        fields = ("id", "event", "submission", "status", "attempts", "outcome", "created_at")


@extend_schema_view(
    list=extend_schema(summary="List your webhooks"),
    retrieve=extend_schema(summary="Read a webhook"),
    destroy=extend_schema(summary="Delete a webhook"),
)
class Webhooks(mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, Resource):
    """A webhook hears of the works that its owner may review."""

    model, serializer_class, permission_classes = Webhook, WebhookSerializer, (Teachers,)

    def readable(self) -> QuerySet[Webhook]:
        return self.user.webhooks.all()

    @extend_schema(summary="Make a webhook, at an allowed address", responses={201: NewWebhookSerializer})
    def create(self, request: Request) -> Response:
        hook = webhooks.create(self.user, **valid(WebhookSerializer, request.data))
        return Response(NewWebhookSerializer(hook).data, 201)

    def perform_destroy(self, instance: Webhook) -> None:
        webhooks.delete(self.user, instance)

    @extend_schema(summary="List its recent notices and what became of them", responses=DeliverySerializer(many=True))
    @action(["GET"], detail=True)
    def deliveries(self, request: Request, pk: int) -> Response:
        return self.page_of(self.get_object().deliveries.all(), DeliverySerializer)


class OriginSerializer(Modelled):
    origin = serializers.CharField(max_length=300, help_text="Scheme, host and port, as in https://lms.example.edu")

    class Meta:
        model = AllowedOrigin
        fields = ("id", "origin")


@extend_schema(tags=["webhooks"])
@extend_schema_view(
    list=extend_schema(summary="List the addresses that webhooks may have"),
    destroy=extend_schema(summary="Stop allowing an address"),
)
class Origins(mixins.ListModelMixin, mixins.DestroyModelMixin, Resource):
    """For administrators."""

    model, serializer_class, permission_classes = AllowedOrigin, OriginSerializer, (Admins,)

    @extend_schema(summary="Allow an address", responses={201: OriginSerializer})
    def create(self, request: Request) -> Response:
        allowed = webhooks.allow(self.user, valid(OriginSerializer, request.data)["origin"])
        return Response(OriginSerializer(allowed).data, 201)

    def perform_destroy(self, instance: AllowedOrigin) -> None:
        webhooks.disallow(self.user, instance)
