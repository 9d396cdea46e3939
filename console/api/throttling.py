"""The API's rate limit."""

from contextlib import suppress

from django.core.cache import cache
from django.http import HttpRequest
from django.utils import timezone
from ninja.throttling import BaseThrottle
from redis import RedisError

REQUESTS_A_MINUTE = 120


class PerResearcher(BaseThrottle):
    """Ninja's own throttles keep a request's state on an object that all threads share."""

    def allow_request(self, request: HttpRequest) -> bool:
        key = f"api-{request.user.pk}-{timezone.now():%F-%H-%M}"
        # Nothing that matters may depend on Redis.
        with suppress(RedisError, ValueError):
            cache.add(key, 0, timeout=120)
            return cache.incr(key) <= REQUESTS_A_MINUTE
        return True

    def wait(self) -> float:
        return 60 - timezone.now().second
