"""Everything that a site may change comes from the environment; docs/settings.md lists it."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from plagcheck import environment as env
from plagcheck.api.config import REST_FRAMEWORK, SPECTACULAR_SETTINGS  # noqa: F401

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/, static/ and locale/ inside the package; a checkout has them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent

PLAGCHECK_HOME = Path(env.text("HOME") or platformdirs.user_data_dir("plagcheck")).expanduser().resolve()
PLAGCHECK_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)

DEBUG = env.choice("DEBUG", "0", "1") == "1"
SECRET_KEY = env.text("SECRET_KEY") or env.stored_secret(PLAGCHECK_HOME / "secret_key")

# Address and transport

SITE_URL = env.text("URL", "http://127.0.0.1:8000").rstrip("/")
_site = urlsplit(SITE_URL)
if _site.scheme not in ("http", "https") or not _site.hostname or _site.path:
    raise ImproperlyConfigured("PLAGCHECK_URL must look like https://plagcheck.example.edu, with no path.")
ALLOWED_HOSTS = [_site.hostname, "127.0.0.1", "localhost", "[::1]", *env.text("HOSTS").replace(",", " ").split()]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _site.scheme == "https"
SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = SECURE_SSL_REDIRECT
# The built-in server does not speak TLS, so an https site has at least one proxy in front of it.
TRUSTED_PROXIES = env.number("PROXIES", 1 if SECURE_SSL_REDIRECT else 0)
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if TRUSTED_PROXIES else None
CSRF_COOKIE_HTTPONLY = True

# Applications

INSTALLED_APPS = [
    "plagcheck.users",
    "plagcheck.audit",
    "plagcheck.courses",
    "plagcheck.submissions",
    "plagcheck.sources",
    "plagcheck.reports",
    "plagcheck.api",
    "plagcheck.operations",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "django_q",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "plagcheck.middleware.security_headers",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "plagcheck.middleware.upload_limits",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "plagcheck.urls"
WSGI_APPLICATION = "plagcheck.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.i18n", "django.templatetags.static"],
        },
    }
]
FORM_RENDERER = "plagcheck.forms.Renderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True  # Static files are served from where they are installed, with no collectstatic.

# What is stored

DATABASES: dict[str, Any] = {
    "default": dj_database_url.parse(url, conn_max_age=60, conn_health_checks=True)
    if (url := os.environ.get("DATABASE_URL"))
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": PLAGCHECK_HOME / "plagcheck.sqlite3", "CONN_MAX_AGE": 60}
}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # IMMEDIATE makes writers wait their turn; a reader that later tries to write would fail at once.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
MEDIA_ROOT = PLAGCHECK_HOME / "files"
STORAGES = {
    "default": {
        "BACKEND": env.text("STORAGE", "plagcheck.storage.DurableStorage"),
        "OPTIONS": env.mapping("STORAGE_OPTIONS"),
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
PLAGCHECK_INDEX = env.text("INDEX", str(PLAGCHECK_HOME / "index"))
PLAGCHECK_CALIBRATION = Path(env.text("CALIBRATION") or PLAGCHECK_HOME / "calibration.json")

# Limits

MAX_ARCHIVE_BYTES = env.number("MAX_ARCHIVE_MB", 2048, minimum=1) * 2**20
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 2**20  # Pasted text, which a browser may percent-encode.
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
UPLOADS_PER_HOUR = {
    "student": env.number("STUDENT_UPLOADS_PER_HOUR", 30, minimum=1),
    "staff": env.number("STAFF_UPLOADS_PER_HOUR", 10_000, minimum=1),
}

# The queue

WORKERS = env.number("WORKERS", 1, minimum=1)
WEB_PROCESSES = env.number("WEB_PROCESSES", 2, minimum=1)
WARM_UP = env.choice("WARM_UP", "1", "0") == "1"
CHECK_TIMEOUT_SECONDS = env.number("CHECK_TIMEOUT", 3600, minimum=1)
LEASE_SECONDS = env.number("LEASE", 45, minimum=2)
Q_CLUSTER = {
    "name": "plagcheck",
    "orm": "default",
    "workers": 1,  # Each of WORKERS is a cluster of its own, so that one can be replaced alone.
    "timeout": CHECK_TIMEOUT_SECONDS,
    # The retry clock starts when a task is prefetched, so it must outlast the tasks ahead. Recovery uses our leases.
    "retry": 5 * CHECK_TIMEOUT_SECONDS,
    "queue_limit": 1,
    "bulk": 1,
    "max_attempts": 1,
    "ack_failures": True,
    "save_limit": -1,
    "recycle": 100_000,  # A new worker process has to load the models again.
    "daemonize_workers": False,  # Files are parsed in a child process.
    "scheduler": False,
    "log_level": "WARNING",
}
SWEEPERS = [
    "plagcheck.submissions.queue.beat",
    "plagcheck.submissions.queue.sweep",
    "plagcheck.submissions.retention.sweep",
    "plagcheck.submissions.files.sweep",
    "plagcheck.sources.tasks.recover",
    "plagcheck.api.webhooks.send_due",
]

# Accounts and e-mail

AUTH_USER_MODEL = "users.User"
LOGIN_URL = LOGOUT_REDIRECT_URL = "users:sign_in"
LOGIN_REDIRECT_URL = "courses:home"
PASSWORD_RESET_TIMEOUT = 7 * 24 * 3600  # Invitations are the same links, and wait over a weekend.
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator",
        "OPTIONS": {"user_attributes": ("username", "name", "email")},
    },
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
EMAIL_HOST = env.text("EMAIL_HOST")
_email_security = env.choice("EMAIL_SECURITY", "starttls", "tls", "none")
EMAIL_USE_TLS, EMAIL_USE_SSL = _email_security == "starttls", _email_security == "tls"
EMAIL_PORT = env.number("EMAIL_PORT", {"starttls": 587, "tls": 465, "none": 25}[_email_security])
EMAIL_HOST_USER = env.text("EMAIL_USER")
EMAIL_HOST_PASSWORD = env.text("EMAIL_PASSWORD")
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = env.text("EMAIL_FROM", f"plagcheck@{_site.hostname}")

# Language, time and logs

LANGUAGES = [("en", "English"), ("ru", "Русский")]
LANGUAGE_CODE = env.choice("LANGUAGE", "en", "ru")
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [ASSETS_DIR / "locale"]
TIME_ZONE = env.time_zone("TIME_ZONE")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "plagcheck": {"level": env.choice("LOG_LEVEL", "info", "debug", "warning", "error").upper()},
    },
}
