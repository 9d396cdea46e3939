"""The files of web builds. Whoever has a build's address may read them."""

from collections.abc import AsyncIterator

from csp.decorators import csp_exempt
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from replays.builds import sandbox
from replays.builds.naming import fingerprint_in
from replays.builds.packing import Entry
from replays.storage.models import LostFile
from replays.streaming import Chunks
from studies.models.builds import Build


class _Headed(Chunks):
    head = b""

    async def __aiter__(self) -> AsyncIterator[bytes]:
        yield self.head
        async for chunk in super().__aiter__():
            yield chunk


@csp_exempt()  # type: ignore[arg-type]
@xframe_options_exempt
@require_safe
def build_file(request: HttpRequest, build_key: str, build_path: str) -> HttpResponseBase:
    destination = request.headers.get("Sec-Fetch-Dest")
    try:
        if destination == "document":
            response = _refusal(403, "A build runs only inside its study.")
        else:
            response = _file(build_key, build_path)
    except Http404:
        # Our own page for this would be out of place in a sandbox, and unreadable to it.
        response = _refusal(404, "The build has no such file.")
    site, folder = f"{request.scheme}://{request.get_host()}", request.path.removesuffix(build_path)
    for header, value in sandbox.policy(site, folder, destination).items():
        response[header] = value
    return response


def _file(key: str, name: str) -> HttpResponseBase:
    builds = Build.objects.filter(fingerprint=fingerprint_in(key) or "", study__deleted_slug="")
    # A study and its duplicate have the same files, and either will do.
    if not (build := builds.exclude(file__in=LostFile.objects.values("name")).first()):
        raise Http404
    if name.rpartition("/")[2] == sandbox.SCRIPT:
        script = sandbox.script_file().read_bytes()
        return HttpResponse(script, "text/javascript", headers={"Cache-Control": "no-cache"})
    if not (found := sandbox.find(name, list(build.entries))):
        raise Http404
    entry = Entry(*build.entries[found])
    served = sandbox.served(found, entry)
    content = _Headed(build.file, entry.start, entry.stop, served.tail, build.size)
    content.head = served.head
    return StreamingHttpResponse(content, headers=served.headers)


def _refusal(status: int, reason: str) -> HttpResponseBase:
    return HttpResponse(f"{reason}\n", "text/plain", status)
