"""What is done with a work's report: exclusions, comments, decisions, certificates and view links."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from plagcheck import policy
from plagcheck.api import links
from plagcheck.api.v1.base import Modelled, Plain, Resource, id_field, valid
from plagcheck.reports import review
from plagcheck.reports.models import Certificate, Comment, Decision, Exclusion
from plagcheck.submissions.models import Submission


def _offset() -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=2**31 - 1, required=False, allow_null=True)


class ExclusionSerializer(Modelled):
    """Either a source of the report, or a passage of the work."""

    source = id_field(source="source_id", required=False, allow_null=True)  # type: ignore[assignment]
    start, end = _offset(), _offset()

    class Meta:
        model = Exclusion
        fields = ("id", "source", "start", "end", "reason", "created_at")
        read_only_fields = ("created_at",)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        given = {name: value for name, value in attrs.items() if value is not None}
        if given.keys() - {"reason"} not in ({"source_id"}, {"start", "end"}):
            raise serializers.ValidationError(_("Give either source, or start and end."))
        return given


class CommentSerializer(Modelled):
    start, end = _offset(), _offset()
    shared = serializers.BooleanField(default=False, help_text="Whether the authors see a reviewer's comment.")

    class Meta:
        model = Comment
        fields = ("id", "text", "start", "end", "shared", "is_answer", "created_at")
        read_only_fields = ("is_answer", "created_at")


class FreezingSerializer(Modelled):
    revision = serializers.IntegerField(
        write_only=True, required=False, help_text="That of the report which you read. If it has changed since: 409."
    )
    frozen_version = serializers.IntegerField(source="version.number", read_only=True)
    created_at = serializers.DateTimeField(read_only=True)


class DecisionSerializer(FreezingSerializer):
    class Meta:
        model = Decision
        fields = ("id", "outcome", "note", "revision", "frozen_version", "created_at")


class CertificateSerializer(FreezingSerializer):
    class Meta:
        model = Certificate
        fields = ("id", "revision", "frozen_version", "created_at")


class ViewLinkSerializer(Plain):
    expires_in = serializers.IntegerField(min_value=1, max_value=7 * 86400, default=900, write_only=True)
    viewer = serializers.CharField(
        required=False, write_only=True, help_text="For administrators: the username whose view the link shows."
    )
    url = serializers.CharField(read_only=True)
    expires_at = serializers.DateTimeField(read_only=True)


class Reviewing(Resource):
    """The results are read in the submission's report."""

    def visible(self) -> Submission:
        """For what authors may do too."""
        return get_object_or_404(policy.submissions_for(self.user), pk=self.kwargs["pk"])

    @extend_schema(summary="Exclude a source or a passage, and recount", responses={201: ExclusionSerializer})
    @action(["POST"], detail=True, serializer_class=ExclusionSerializer)
    def exclusions(self, request: Request, pk: int) -> Response:
        work, given = self.get_object(), valid(ExclusionSerializer, request.data)
        exclude: Any = review.exclude_source if "source_id" in given else review.exclude_passage
        return Response(ExclusionSerializer(exclude(self.user, work, **given)).data, 201)

    @extend_schema(summary="Undo an exclusion")
    @action(["DELETE"], detail=True, url_path="exclusions/<int:number>")
    def undo_exclusion(self, request: Request, pk: int, number: int) -> Response:
        review.undo_exclusion(self.user, self.get_object(), number)
        return Response(status=204)

    @extend_schema(summary="Comment, or as an author answer a finding", responses={201: CommentSerializer})
    @action(["POST"], detail=True, serializer_class=CommentSerializer)
    def comments(self, request: Request, pk: int) -> Response:
        comment = review.add_comment(self.user, self.visible(), **valid(CommentSerializer, request.data))
        return Response(CommentSerializer(comment).data, 201)

    @extend_schema(summary="Delete your comment")
    @action(["DELETE"], detail=True, url_path="comments/<int:number>")
    def delete_comment(self, request: Request, pk: int, number: int) -> Response:
        review.delete_comment(self.user, self.visible(), number)
        return Response(status=204)

    @extend_schema(summary="Record a decision, and freeze the report for it", responses={201: DecisionSerializer})
    @action(["POST"], detail=True, serializer_class=DecisionSerializer)
    def decisions(self, request: Request, pk: int) -> Response:
        decision = review.decide(self.user, self.get_object(), **valid(DecisionSerializer, request.data))
        return Response(DecisionSerializer(decision).data, 201)

    @extend_schema(summary="Issue a certificate, and freeze the report for it", responses={201: CertificateSerializer})
    @action(["POST"], detail=True, serializer_class=CertificateSerializer)
    def certificates(self, request: Request, pk: int) -> Response:
        issued = review.issue_certificate(self.user, self.get_object(), **valid(CertificateSerializer, request.data))
        return Response(CertificateSerializer(issued).data, 201)

    @extend_schema(summary="Make an expiring link to the report's page", responses={201: ViewLinkSerializer})
    @action(["POST"], detail=True, url_path="view-link", serializer_class=ViewLinkSerializer)
    def view_link(self, request: Request, pk: int) -> Response:
        work, given = self.visible(), valid(ViewLinkSerializer, request.data)
        url, expires = links.view_link(self.user, work, given["expires_in"], given.get("viewer", ""))
        return Response(ViewLinkSerializer({"url": url, "expires_at": expires}).data, 201)
