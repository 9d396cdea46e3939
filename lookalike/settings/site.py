"""What is the same wherever the site runs: its apps, pages and languages."""

from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from environ import Env

env = Env()

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries templates and static files inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

INSTALLED_APPS = [
    "lookalike",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "console",
    "lab",
    "studies",
    "replays",
    "replays.games.scavenge",
    "jobs",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "lookalike.web.policy.ContentPolicy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
    "lookalike.web.failures.ExplainFailures",
]
ROOT_URLCONF = "lookalike.urls"
ASGI_APPLICATION = "lookalike.asgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"


def _edition() -> str:
    digest = sha256(version("plotly").encode())
    for path in sorted((ASSETS / "static").rglob("*.*")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


# Modules import each other by plain names, so it is their folder that changes with their content.
STATIC_URL = f"/static/{_edition()}/"
STATIC_FOLDERS = {"": ASSETS / "static", "plotly": Path(str(files("plotly"))) / "package_data"}
STATICFILES_DIRS = list(STATIC_FOLDERS.items())

# A faster-whisper model, by its hub name or its folder. Empty turns transcription off.
SPEECH_MODEL = env.str("LOOKALIKE_SPEECH_MODEL", "small")
# A code such as "en". Empty lets the model guess for each recording.
SPEECH_LANGUAGE = env.str("LOOKALIKE_SPEECH_LANGUAGE", "")

# How many Gymnasium environments one web process runs at once, in turns and in real time.
ENVIRONMENTS = max(env.int("LOOKALIKE_ENVIRONMENTS", 50), 1)
REAL_TIME_ENVIRONMENTS = max(env.int("LOOKALIKE_REAL_TIME_ENVIRONMENTS", 10), 1)

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "console:studies"
LOGOUT_REDIRECT_URL = "login"

LANGUAGE_CODE = "en"
LANGUAGES = [
    ("en", "English"),
    ("de", "German"),
    ("es", "Spanish"),
    ("fr", "French"),
    ("it", "Italian"),
    ("pl", "Polish"),
    ("pt-br", "Brazilian Portuguese"),
    ("ru", "Russian"),
    ("ja", "Japanese"),
    ("ko", "Korean"),
    ("zh-hans", "Chinese"),
]
TIME_ZONE = "UTC"
