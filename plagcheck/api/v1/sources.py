"""Collections, their imports and their sources."""

from typing import Any

from django.core.validators import URLValidator
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from plagcheck.api.schema import ProblemSerializer
from plagcheck.api.v1.base import Editable, Modelled, Plain, Resource, Teachers, changed, valid
from plagcheck.sources import index, services
from plagcheck.sources.models import Collection, Import, Source, Variety
from plagcheck.sources.search import LONGEST_QUERY, search


class SizeSerializer(Plain):
    sources = serializers.IntegerField()
    words = serializers.IntegerField()


class CollectionSerializer(Modelled):
    size = serializers.SerializerMethodField(help_text="Of what can be searched now.")

    class Meta:
        model = Collection
        fields = ("id", "name", "description", "shared", "owner", "size", "created_at")
        read_only_fields = ("owner",)
        validators: list[Any] = []  # The service checks that the name is free.
        extra_kwargs: dict[str, Any] = {"name": {"validators": []}}

    @extend_schema_field(SizeSerializer)
    def get_size(self, collection: Collection) -> Any:
        return SizeSerializer(index.size_of(collection.sources.all())).data


class SourceSerializer(Modelled):
    variety = serializers.CharField(read_only=True, help_text="Of Armenian: eastern, western or classical.")
    year = serializers.IntegerField(min_value=1, max_value=2200, allow_null=True, required=False)
    url = serializers.CharField(
        max_length=2000, allow_blank=True, required=False, validators=[URLValidator(["http", "https"])]
    )

    class Meta:
        model = Source
        read_only_fields: tuple[str, ...] = ("id", "collection", "name", "language", "variety", "words", "created_at")
        fields = (*read_only_fields, "title", "author", "year", "url")


class SourceTextSerializer(SourceSerializer):
    class Meta(SourceSerializer.Meta):
        read_only_fields = (*SourceSerializer.Meta.read_only_fields, "text")
        fields = (*SourceSerializer.Meta.fields, "text")


class HitSerializer(Plain):
    source = SourceSerializer()  # type: ignore[assignment]
    start = serializers.IntegerField(source="span.start", allow_null=True)
    end = serializers.IntegerField(source="span.end", allow_null=True)
    excerpt = serializers.CharField()


class QuerySerializer(Plain):
    q = serializers.CharField(max_length=LONGEST_QUERY, help_text="A title, an author or a sentence.")


class RefusedEntrySerializer(ProblemSerializer):
    name = serializers.CharField()


class ImportSerializer(Modelled):
    problems = RefusedEntrySerializer(many=True, help_text="The first of the entries that were refused.")

    class Meta:
        model = Import
        fields = (
            *("id", "collection", "name", "status", "percent"),
            *("added", "duplicates", "filtered", "refused", "problems", "created_at"),
        )


class SourceUploadSerializer(Plain):
    file = serializers.FileField(help_text="A document, a ZIP of documents, JSON Lines or a MediaWiki dump.")
    variety = serializers.ChoiceField(Variety.values, required=False, help_text="Leaves out other Armenian texts.")


@extend_schema_view(
    list=extend_schema(summary="List the collections that you may use"),
    create=extend_schema(summary="Make a collection"),
    retrieve=extend_schema(summary="Read a collection"),
    partial_update=extend_schema(summary="Rename or share a collection"),
    destroy=extend_schema(summary="Delete a collection, with its sources and their excerpts in reports"),
)
class Collections(Editable, mixins.ListModelMixin, mixins.CreateModelMixin):
    """For instructors."""

    model, serializer_class, permission_classes = Collection, CollectionSerializer, (Teachers,)

    def readable(self) -> QuerySet[Collection]:
        return services.collections_for(self.user)

    def changeable(self) -> QuerySet[Collection]:
        return Collection.objects.editable_by(self.user)

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = Collection()
        self.perform_update(serializer)

    def perform_update(self, serializer: Any) -> None:
        services.save_collection(self.user, changed(serializer.instance, serializer.validated_data))

    def perform_destroy(self, instance: Collection) -> None:
        services.delete_collection(self.user, instance)

    @extend_schema(summary="List its sources, newest first", responses=SourceSerializer(many=True))
    @action(["GET"], detail=True)
    def sources(self, request: Request, pk: int) -> Response:
        return self.page_of(self.get_object().sources.defer("text").order_by("-pk"), SourceSerializer)

    @extend_schema(summary="Search it", parameters=[QuerySerializer], responses=HitSerializer(many=True))
    @action(["GET"], detail=True)
    def search(self, request: Request, pk: int) -> Response:
        return self.page_of(search(self.get_object(), valid(QuerySerializer, request.query_params)["q"]), HitSerializer)

    @extend_schema(summary="Import a file", request=SourceUploadSerializer, responses={202: ImportSerializer})
    @action(["POST"], detail=True, parser_classes=[MultiPartParser])
    def imports(self, request: Request, pk: int) -> Response:
        collection, given = self.get_object(), valid(SourceUploadSerializer, request.data)
        (job,) = services.upload(self.user, collection, [given["file"]], given.get("variety", ""))
        return Response(ImportSerializer(job).data, 202)


@extend_schema(tags=["collections"])
@extend_schema_view(
    list=extend_schema(summary="List imports into your collections"),
    retrieve=extend_schema(summary="Read an import's progress"),
    destroy=extend_schema(summary="Stop an import. What it has added stays"),
)
class Imports(mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, Resource):
    """For the collection's owner."""

    model, serializer_class, permission_classes = Import, ImportSerializer, (Teachers,)

    def readable(self) -> QuerySet[Import]:
        return Import.objects.filter(collection__in=Collection.objects.editable_by(self.user))

    def perform_destroy(self, instance: Import) -> None:
        services.remove_import(self.user, instance)


@extend_schema(tags=["collections"])
@extend_schema_view(
    retrieve=extend_schema(summary="Read a source, with its text"),
    partial_update=extend_schema(summary="Set a source's title, author, year or URL"),
    destroy=extend_schema(summary="Delete a source, with its excerpts in reports"),
)
class Sources(Editable):
    """For instructors."""

    model, serializer_class, permission_classes = Source, SourceTextSerializer, (Teachers,)

    def readable(self) -> QuerySet[Source]:
        return services.sources_for(self.user)

    def changeable(self) -> QuerySet[Source]:
        return Source.objects.filter(collection__in=Collection.objects.editable_by(self.user))

    def perform_update(self, serializer: Any) -> None:
        services.describe_source(self.user, changed(serializer.instance, serializer.validated_data))

    def perform_destroy(self, instance: Source) -> None:
        services.delete_source(self.user, instance)
