"""A report as one HTML file, which needs no server and no network."""

from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils.safestring import SafeString


def standalone(template: str, title: str, **context: Any) -> str:
    """`template` extends `report/standalone.html`."""
    inline = {
        "styles": _static("css/base.css", "css/console.css", "css/report.css"),
        "plotly": _static("plotly/plotly.min.js"),
        "scripts": [_static(f"js/console/{name}.js") for name in ("figures", "tables", "outline")],
    }
    return render_to_string(template, context | inline | {"title": title})


def _static(*names: str) -> SafeString:
    return SafeString("\n".join(Path(str(finders.find(name))).read_text("utf-8") for name in names))
