"""The content security policy: a page loads nothing from another site, and runs no inline code."""

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

POLICY = {
    "default-src": "'none'",
    "script-src": "'self'",
    "style-src": "'self'",
    "img-src": "'self' data: blob:",
    "media-src": "'self' blob:",
    "connect-src": "'self'",
    "form-action": "'self'",
    "base-uri": "'none'",
    "frame-ancestors": "'none'",
}


class ContentPolicy(MiddlewareMixin):
    """A response that has a policy of its own keeps it, as a build's files do."""

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        # Django's pages for debugging have inline styles and scripts.
        if settings.DEBUG and response.status_code in (404, 500):
            return response
        policy = POLICY.copy()
        # Plotly writes styles into its figures, which only a study's console has.
        if request.path.startswith("/console/studies/"):
            policy["style-src"] += " 'unsafe-inline'"
        # This also keeps a build from sending its own frame to another page or host.
        if request.path.startswith(("/s/", "/console/studies/")) and response.status_code == 200:
            policy["frame-src"] = request.build_absolute_uri("/builds/")
        response.setdefault("Content-Security-Policy", "; ".join(map(" ".join, policy.items())))
        return response
