import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import plagcheck.sources.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("courses", "0001_initial"),
        ("submissions", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Chore",
            fields=[
                ("name", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("queued_at", models.DateTimeField(null=True)),
                ("held_until", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Removal",
            fields=[
                ("source_id", models.BigIntegerField(primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="Collection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, verbose_name="Name")),
                ("description", models.TextField(blank=True, max_length=2000, verbose_name="Description")),
                ("shared", models.BooleanField(default=False, verbose_name="Every instructor may use it")),
                ("deleted", models.BooleanField(default=False, editable=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "assignments",
                    models.ManyToManyField(blank=True, related_name="collections", to="courses.assignment"),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="collections",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "submissions",
                    models.ManyToManyField(blank=True, related_name="collections", to="submissions.submission"),
                ),
            ],
            options={
                "ordering": ("name", "pk"),
            },
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=300)),
                ("file", models.FileField(blank=True, upload_to="")),
                ("fingerprint", models.CharField(blank=True, max_length=32)),
                (
                    "variety",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("eastern", "Eastern Armenian"),
                            ("western", "Western Armenian"),
                            ("classical", "Classical Armenian"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting"),
                            ("running", "Importing"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("position", models.PositiveBigIntegerField(default=0)),
                ("percent", models.PositiveSmallIntegerField(default=0)),
                ("added", models.PositiveBigIntegerField(default=0)),
                ("duplicates", models.PositiveBigIntegerField(default=0)),
                ("filtered", models.PositiveBigIntegerField(default=0)),
                ("refused", models.PositiveBigIntegerField(default=0)),
                ("problems", models.JSONField(default=list)),
                ("unfinished_batches", models.PositiveSmallIntegerField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("updated_at", models.DateTimeField(auto_now=True)),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="imports", to="sources.collection"
                    ),
                ),
            ],
            options={
                "ordering": ("-pk",),
            },
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.PositiveSmallIntegerField(choices=[(0, "New"), (1, "Indexed"), (2, "Lost")], default=0),
                ),
                ("words", models.PositiveIntegerField(default=0)),
                ("language", models.CharField(default="und", max_length=3)),
                (
                    "variety",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("eastern", "Eastern Armenian"),
                            ("western", "Western Armenian"),
                            ("classical", "Classical Armenian"),
                        ],
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(max_length=300, verbose_name="Name")),
                ("title", models.CharField(blank=True, max_length=500, verbose_name="Title")),
                ("author", models.CharField(blank=True, max_length=500, verbose_name="Author")),
                ("year", models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="Year")),
                ("url", models.URLField(blank=True, max_length=2000, verbose_name="URL")),
                ("label", plagcheck.sources.models.LabelField(editable=False)),
                ("digest", models.CharField(max_length=32)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "collection",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sources",
                        to="sources.collection",
                    ),
                ),
                (
                    "course",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="courses.course",
                    ),
                ),
                (
                    "submission",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="source",
                        to="submissions.submission",
                    ),
                ),
                ("text", models.TextField()),
            ],
        ),
        migrations.AddConstraint(
            model_name="collection",
            constraint=models.UniqueConstraint(
                condition=models.Q(("deleted", False)), fields=("owner", "name"), name="own_collection_name"
            ),
        ),
        migrations.AddConstraint(
            model_name="collection",
            constraint=models.UniqueConstraint(
                condition=models.Q(("deleted", False), ("owner", None)), fields=("name",), name="site_collection_name"
            ),
        ),
        migrations.AddIndex(
            model_name="source",
            index=models.Index(fields=["collection", "state", "words"], name="collection_sizes"),
        ),
        migrations.AddIndex(
            model_name="source",
            index=models.Index(fields=["course", "state", "words"], name="course_sizes"),
        ),
        migrations.AddIndex(
            model_name="source",
            index=models.Index(fields=["state"], name="source_state"),
        ),
        migrations.AddIndex(
            model_name="source",
            index=models.Index(fields=["collection", "id", "label"], name="source_labels"),
        ),
        migrations.AddConstraint(
            model_name="source",
            constraint=models.UniqueConstraint(fields=("collection", "digest"), name="one_text_once"),
        ),
    ]
