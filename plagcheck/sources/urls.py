from django.urls import path

from plagcheck.sources import views

app_name = "sources"
urlpatterns = [
    path("collections/", views.collections, name="list"),
    path("collections/new/", views.edit, name="create"),
    path("collections/<int:pk>/", views.collection, name="collection"),
    path("collections/<int:pk>/contents/", views.contents, name="contents"),
    path("collections/<int:pk>/edit/", views.edit, name="edit"),
    path("collections/<int:pk>/delete/", views.delete, name="delete"),
    path("imports/<int:pk>/remove/", views.remove_import, name="remove_import"),
    path("sources/<int:pk>/", views.source, name="source"),
    path("sources/<int:pk>/edit/", views.edit_source, name="edit_source"),
    path("sources/<int:pk>/delete/", views.delete_source, name="delete_source"),
]
