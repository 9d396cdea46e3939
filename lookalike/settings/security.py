"""Who may reach the site, and what it lets a browser or a log hold."""

from datetime import timedelta
from urllib.parse import urlsplit

from csp.constants import NONE, SELF
from environ import Env

from lookalike.settings.home import generated_secret_key

env = Env()

SECRET_KEY = env.str("SECRET_KEY", "") or generated_secret_key()
DEBUG = env.bool("LOOKALIKE_DEBUG", False)

# Where the public reaches the site, through a proxy that does TLS. Empty on one's own computer.
PUBLIC_URL = env.str("LOOKALIKE_URL", "").strip().rstrip("/").lower()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [urlsplit(PUBLIC_URL).hostname])]
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https://")
SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc or None
# These are asked from beside the site, without the proxy.
SECURE_REDIRECT_EXEMPT = [r"^(live|health|status)z$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = SECURE_SSL_REDIRECT
CSRF_FAILURE_VIEW = "lookalike.web.views.cookies_needed"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "img-src": [SELF, "data:", "blob:"],
        "media-src": [SELF, "blob:"],
        "connect-src": [SELF],
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

# The hosts that a study may make the server call. A leading dot allows subdomains.
OUTBOUND_HOSTS = env.list("LOOKALIKE_OUTBOUND_HOSTS", default=[".sona-systems.com"])
# The one address that gets a token for Prolific. No variable changes it.
PROLIFIC_API = "https://api.prolific.com/api/v1/"
ENROLMENTS_AN_HOUR = env.int("LOOKALIKE_ENROLMENTS_AN_HOUR", 1000)

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
# By name alone, as no network address is ever stored.
AXES_LOCKOUT_PARAMETERS = ["username"]
AXES_CLIENT_IP_CALLABLE = lambda request: None  # noqa: E731
SILENCED_SYSTEM_CHECKS = ["axes.W006"]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "console/account/locked.html"

DEFAULT_EXCEPTION_REPORTER_FILTER = "lookalike.operations.logs.AlwaysDiscreet"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "class": "logging.Formatter" if DEBUG else "lookalike.operations.logs.Impersonal",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # Its warnings quote what was typed as a name, which is sometimes a password.
        "axes": {"level": "ERROR"},
    },
}
