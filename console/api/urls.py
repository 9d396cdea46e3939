from django.http import HttpRequest, HttpResponse
from django.urls import path, re_path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe
from ninja import NinjaAPI

from console.api import exports, results, studies
from console.api.access import BearerToken
from console.api.problems import explain_failures, problem
from console.api.throttling import REQUESTS_A_MINUTE, PerResearcher

api = NinjaAPI(
    title="Lookalike",
    version="1",
    description=(
        "Reads studies, their progress, results and exports. A token has its owner's role in each "
        f"study. One person's tokens may make {REQUESTS_A_MINUTE} requests a minute together. "
        "Version 1 may gain addresses and keys, but loses none."
    ),
    urls_namespace="api",
    # Swagger's page would load from a third party.
    docs_url=None,
    docs_decorator=require_safe,
    auth=BearerToken(),
    throttle=PerResearcher(),
)
api.add_decorator(never_cache, mode="view")
explain_failures(api)
for part in studies, results, exports:
    api.add_router("", part.router)


@csrf_exempt
def elsewhere(request: HttpRequest) -> HttpResponse:
    description = request.build_absolute_uri(reverse("api:openapi-json"))
    hint = f"The API has no such address, and none that ends in a slash. See {description}"
    return problem("not-found", hint)


urlpatterns = [
    # Before Ninja's own root, which answers with a page for people.
    path("v1/", elsewhere, name="api-elsewhere"),
    path("v1/", api.urls),
    re_path("", elsewhere, name="api-elsewhere"),
]
