from django.urls import path

from plagcheck.courses import assignment_views, views
from plagcheck.submissions import upload_views

app_name = "courses"
urlpatterns = [
    path("", views.home, name="home"),
    path("admin/courses/", views.all_courses, name="all"),
    path("join/<slug:code>/", views.join, name="join"),
    path("courses/new/", views.create, name="create"),
    path("courses/<int:pk>/", views.detail, name="course"),
    path("courses/<int:pk>/settings/", views.edit, name="edit"),
    path("courses/<int:pk>/archive/", views.archive, name="archive"),
    path("courses/<int:pk>/delete/", views.delete, name="delete"),
    path("courses/<int:pk>/people/", views.people, name="people"),
    path("courses/<int:pk>/people/add/", views.add_member, name="add_member"),
    path("courses/<int:pk>/people/<int:member>/remove/", views.remove_member, name="remove_member"),
    path("courses/<int:pk>/people/new-link/", views.renew_link, name="renew_link"),
    path("courses/<int:pk>/people/import/", views.import_roster, name="roster"),
    path("courses/<int:pk>/people/invitations/", views.invitations, name="invitations"),
    path("courses/<int:pk>/assignments/new/", assignment_views.create, name="create_assignment"),
    path("assignments/<int:pk>/", upload_views.hand_in, name="assignment"),
    path("assignments/<int:pk>/settings/", assignment_views.edit, name="edit_assignment"),
    path("assignments/<int:pk>/release/", assignment_views.release, name="release"),
    path("assignments/<int:pk>/recheck/", assignment_views.recheck, name="recheck"),
    path("assignments/<int:pk>/delete/", assignment_views.delete, name="delete_assignment"),
]
