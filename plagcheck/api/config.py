"""Settings of the REST API. The settings module imports this one, so it must not touch models."""

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["plagcheck.api.authentication.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser", "rest_framework.parsers.MultiPartParser"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "plagcheck.api.conventions.IgnoreAccept",
    "DEFAULT_PAGINATION_CLASS": "plagcheck.api.conventions.Pages",
    "DEFAULT_SCHEMA_CLASS": "plagcheck.api.schema.Schema",
    "EXCEPTION_HANDLER": "plagcheck.api.errors.handle",
    "URL_FORMAT_OVERRIDE": None,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "plagcheck",
    "DESCRIPTION": "Checks coursework for reused and generated text, grammar and coherence.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}
