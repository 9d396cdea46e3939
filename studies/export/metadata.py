"""The files that describe a package, to people and to programs."""

import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from django.template.loader import render_to_string

from studies.design.credit import terms_of
from studies.design.interval import naming_interval
from studies.design.parsing import as_yaml
from studies.design.sharing import shared_design
from studies.export import credit
from studies.export.codebook import Table, codebook
from studies.export.report import report_data
from studies.export.results import headline_figures
from studies.export.scope import Scope
from studies.findings.software import versions_used

FORMAT = 1
SCRIPTS = ("reproduce.py", "reproduce.R")


def descriptions(scope: Scope, now: datetime) -> Iterator[tuple[str, str]]:
    study, tables = scope.study, codebook().values()
    pilot = study.viewed_as_pilot
    title = (study.mask(study.title) if scope.for_sharing else study.title) + " (pilot)" * pilot
    summary = f"The {'pilot ' * pilot}data of a study of whether game agents pass for humans."
    if study.demo:
        summary += " It is a demo, in which simulated participants count."
    made = now.isoformat(timespec="seconds")
    designs = _designs(scope)
    about = {
        "format": FORMAT,
        "made_at": made,
        "pilot": pilot,
        "for_sharing": scope.for_sharing,
        "left_out": scope.left_out(),
        "software": versions_used(study.design),
        "versions": designs,
    }
    frictionless = {
        "profile": "tabular-data-package",
        "name": study.slug + "-pilot" * pilot,
        "title": title,
        "description": summary,
        "created": made,
        **credit.for_frictionless(study.design),
        "resources": [_resource(table) for table in tables],
    }
    psych_ds = {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": title,
        "description": summary,
        "dateCreated": made,
        **credit.for_psych_ds(study.design),
        "variableMeasured": _variables(),
    }
    context = about | {"title": title, "summary": summary, "study": study, "tables": tables}
    context["licence"] = study.design.licence and terms_of(study.design.licence)
    yield "README.md", render_to_string("export/README.md", context)
    yield "codebook.md", render_to_string("export/codebook.md", context)
    yield "datapackage.json", _json(frictionless)
    yield "dataset_description.json", _json(psych_ds)
    yield "study.json", _json(about)
    yield "study.yaml", as_yaml(naming_interval(designs[study.version.number]))
    headlines = headline_figures(scope)
    yield "results.json", _json(headlines | {"report": report_data(scope, headlines)})
    for name in SCRIPTS:
        yield name, (Path(__file__).parent / "scripts" / name).read_text("utf-8")


def _designs(scope: Scope) -> dict[int, dict[str, Any]]:
    versions = scope.study.versions.order_by("number")
    if scope.for_sharing:
        return {each.number: shared_design(each.design, scope.study.mask) for each in versions}
    return {each.number: each.content for each in versions}


def _resource(table: Table) -> dict[str, Any]:
    schema: dict[str, Any] = {
        "fields": [{"name": name, **column._asdict()} for name, column in table.columns.items()],
        "primaryKey": table.key,
    }
    if table.joins:
        schema["foreignKeys"] = [
            {"fields": columns, "reference": {"resource": other, "fields": codebook()[other].key}}
            for other, columns in table.joins.items()
        ]
    return {
        "profile": "tabular-data-resource",
        "name": table.name,
        "description": table.description,
        "path": table.path,
        "format": "csv",
        "mediatype": "text/csv",
        "encoding": "utf-8",
        "dialect": {"delimiter": ",", "doubleQuote": True, "skipInitialSpace": False},
        "schema": schema,
    }


def _variables() -> list[dict[str, str]]:
    """Psych-DS has one list for all tables, so a name with several meanings gives each."""
    meanings: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for table in codebook().values():
        for name, column in table.columns.items():
            meanings[name][column.description].append(table.name)
    return [
        {
            "@type": "PropertyValue",
            "name": name,
            "description": " ".join(
                f"In {', '.join(tables)}: {text}" if len(texts) > 1 else text
                for text, tables in texts.items()
            ),
        }
        for name, texts in meanings.items()
    ]


def _json(content: object) -> str:
    return json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False) + "\n"
