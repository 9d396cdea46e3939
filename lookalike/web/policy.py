"""The two exceptions to the content security policy."""

from csp.constants import SELF, UNSAFE_INLINE
from csp.middleware import CSPMiddleware, PolicyParts
from django.http import HttpRequest, HttpResponseBase


class ContentPolicy(CSPMiddleware):
    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> PolicyParts:
        parts = super().get_policy_parts(request, response, report_only)
        if report_only:
            return parts
        # Plotly writes styles into its figures, which only a study's console has.
        if request.path.startswith("/console/studies/"):
            parts.replace = {"style-src": [SELF, UNSAFE_INLINE]}
        # This also keeps a build from sending its own frame to another page or host.
        if request.path.startswith(("/s/", "/console/studies/")) and response.status_code == 200:
            parts.update = {"frame-src": [request.build_absolute_uri("/builds/")]}
        return parts
