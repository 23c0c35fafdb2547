"""gunicorn's settings under `serve`."""

from plagcheck.supervisor import end_with_supervisor

wsgi_app = "plagcheck.wsgi:application"
preload_app = True
worker_class = "gthread"
threads = 16  # A slow upload holds a thread, not a process.
timeout = 120
graceful_timeout = 8
loglevel = "warning"
control_socket_disable = True
# Django reads X-Forwarded-Proto itself, and only where PLAGCHECK_PROXIES says that there is a proxy.
secure_scheme_headers: dict[str, str] = {}


def when_ready(server: object) -> None:
    end_with_supervisor()
