"""What `launcher` imports before it forks. None of it reads the settings as it is imported."""

import gc
from importlib import import_module
from importlib.util import find_spec
from pkgutil import walk_packages

LIBRARIES = """
    av celery.app.amqp celery.apps.worker celery.bin.celery celery.concurrency.solo
    celery.worker.consumer celery.worker.strategy django.contrib.admin django.contrib.auth.hashers
    django.core.management.commands.migrate django.core.management.commands.shell
    django.db.backends.postgresql.base django.db.backends.sqlite3.base django.templatetags.i18n
    django.test django.views.generic django.views.i18n environ httpcore httpx
    kombu.transport.redis kombu.transport.sqlalchemy markdown_it PIL.Image platformdirs
    plotly.subplots pydantic.main redis.asyncio resvg_py ruamel.yaml sqlalchemy.dialects.sqlite
    uvicorn.protocols.http.auto uvicorn.protocols.websockets.websockets_sansio_impl uvloop
    websockets.asyncio.client xlsxwriter
"""
WITHOUT_DJANGO = "analysis", "scavenge"
AGENTS = "agents.batch", "agents.registry"
FOR_S3 = ["boto3.s3.transfer"] if find_spec("boto3") else []

for name in *LIBRARIES.split(), *AGENTS, *FOR_S3:
    import_module(name)
for package in WITHOUT_DJANGO:
    for module in walk_packages(import_module(package).__path__, f"{package}."):
        import_module(module.name)
gc.freeze()
