from django.contrib.auth.views import LogoutView
from django.urls import path

from plagcheck.users import admin_views, views

app_name = "users"
urlpatterns = [
    path("sign-in/", views.SignIn.as_view(), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("setup/<token>/", views.setup, name="setup"),
    path("demo/<int:pk>/<token>/", views.enter_demo, name="enter_demo"),
    path("password/", views.forgotten_password, name="forgotten_password"),
    path("password/<uidb64>/<token>/", views.ChoosePassword.as_view(), name="choose_password"),
    path("account/", views.account, name="account"),
    path("account/password/", views.ChangePassword.as_view(), name="change_password"),
    path("account/tokens/<int:pk>/revoke/", views.revoke_token, name="revoke_token"),
    path("admin/", admin_views.user_list, name="list"),
    path("admin/users/invite/", admin_views.invite, name="invite"),
    path("admin/users/<int:pk>/", admin_views.user_detail, name="detail"),
    path("admin/users/<int:pk>/reset-link/", admin_views.reset_link, name="reset_link"),
    path("admin/users/<int:pk>/export/", admin_views.export, name="export"),
    path("admin/users/<int:pk>/erase/", admin_views.erase, name="erase"),
    path("admin/retention/", admin_views.retention, name="retention"),
]
