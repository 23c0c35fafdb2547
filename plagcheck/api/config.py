"""Settings of the REST API. The settings module imports this one, so it must not touch models."""

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["plagcheck.api.authentication.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    # Only uploads take forms, in which a missing field cannot be told from false or empty.
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "plagcheck.api.conventions.IgnoreAccept",
    "DEFAULT_PAGINATION_CLASS": "plagcheck.api.conventions.Pages",
    "DEFAULT_SCHEMA_CLASS": "plagcheck.api.schema.Schema",
    "EXCEPTION_HANDLER": "plagcheck.api.errors.handle",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "plagcheck",
    "DESCRIPTION": "Checks coursework for reused and generated text, grammar and coherence.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "TAGS": [{"name": name} for name in "submissions assignments courses collections webhooks users audit".split()],
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_ADD_EXPLICIT_BLANK_NULL_CHOICE": False,
    "POSTPROCESSING_HOOKS": [],  # Choices stay beside their fields, instead of becoming named types.
}
