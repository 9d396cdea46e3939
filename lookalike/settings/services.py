"""Where data is kept and how work travels: in the data folder, unless a URL names a server."""

import re
from importlib.util import find_spec
from typing import Any

from environ import Env

from lookalike.settings.home import HOME
from lookalike.settings.redis_url import checked_redis_url
from lookalike.settings.security import PUBLIC_URL

env = Env()

_database: dict[str, Any]
if _url := env.str("DATABASE_URL", ""):
    _database = env.db_url_config(_url)
    if _database.get("ENGINE") != "django.db.backends.postgresql":
        raise SystemExit("DATABASE_URL must look like postgres://user:password@host/name.")
    _database["OPTIONS"] = {
        "connect_timeout": 5,
        # Whatever the server's default: an acknowledgement promises that the data is on disk.
        # The page cost is a solid-state disk's. With the default, whole tables are read instead.
        # A prepared query would otherwise be planned six times on each connection.
        "options": (
            "-c synchronous_commit=on -c random_page_cost=1.1 -c plan_cache_mode=force_generic_plan"
        ),
    } | _database.get("OPTIONS", {})
else:
    _database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": HOME / "lookalike.sqlite3",
        "OPTIONS": {
            # A transaction that takes the write lock late fails at once, instead of waiting.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON"
            ),
        },
        "TEST": {"NAME": HOME / "test.sqlite3"},
    }
# Each process has a few long-lived threads, and each keeps its connection.
DATABASES = {"default": _database | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}

CHANNEL_LAYERS: dict[str, Any]
CACHES: dict[str, Any]
if REDIS_URL := env.str("REDIS_URL", ""):
    REDIS_URL = checked_redis_url(REDIS_URL)
    # Redis holds nothing that matters, so nobody waits long for it.
    _impatient = {"socket_connect_timeout": 1, "socket_timeout": 2}
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS = _impatient | {"max_retries": 0}
    CHANNEL_LAYERS = {
        "default": {
            "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
            "CONFIG": {"hosts": [REDIS_URL]},
        }
    }
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": REDIS_URL,
            "OPTIONS": _impatient,
        }
    }
else:
    CELERY_BROKER_URL = f"sqlite:///{HOME / 'broker.sqlite3'}"
    CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
    CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}

WORKER_NICENESS = env.int("LOOKALIKE_WORKER_NICENESS", 10)

MEDIA_ROOT = HOME / "files"
_storage: dict[str, Any] = {"BACKEND": "replays.storage.local.Folder"}
if _url := env.str("STORAGE_URL", ""):
    if not (_place := re.fullmatch(r"s3://([\w.-]+)((?:/\w[\w.-]*)*)/?", _url, re.ASCII)):
        raise SystemExit("STORAGE_URL must look like s3://bucket/prefix.")
    if not (find_spec("storages") and find_spec("boto3")):
        raise SystemExit("STORAGE_URL needs the s3 extra: see docs/extras.md.")
    _storage = {
        "BACKEND": "replays.storage.s3.Bucket",
        "OPTIONS": {"bucket_name": _place[1], "location": _place[2].lstrip("/")},
    }
STORAGES = {
    "default": _storage,
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

# A public site must not print a link that resets a password into its log.
vars().update(env.email_url("EMAIL_URL", "dummymail://" if PUBLIC_URL else "consolemail://"))
DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", "lookalike@localhost")
