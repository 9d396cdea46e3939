"""Which Lookalike this is, whether it was installed or runs from a checkout."""

import hashlib
import platform
import re
import tomllib
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from django.conf import settings

from studies.design.schema import Design
from studies.models import Study

LIBRARIES = ("django", "numpy", "pandas", "scipy", "av")


class Project(NamedTuple):
    version: str
    packages: list[str]
    # As they are declared, such as "django>=5.2". Not those of the extras.
    requirements: list[str]


@cache
def project() -> Project:
    if settings.ASSETS == settings.PACKAGE:
        installed = metadata.distribution("lookalike")
        packages = {file.parts[0] for file in installed.files or () if file.name == "__init__.py"}
        required = [each for each in installed.requires or () if "extra ==" not in each]
        return Project(installed.version, sorted(packages), required)
    declared = tomllib.loads((settings.PACKAGE.parent / "pyproject.toml").read_text("utf-8"))
    return Project(
        declared["project"]["version"],
        declared["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"],
        declared["project"]["dependencies"],
    )


def versions_used(design: Design) -> dict[str, object]:
    game = design.installed_game
    ours = {
        "lookalike": project().version,
        "rules": game and game.version,
        "python": platform.python_version(),
    }
    return ours | {name: metadata.version(name) for name in LIBRARIES}


def basis_of(study: Study) -> list[object]:
    """Stored with a result, which a page may still show after an upgrade or an amendment."""
    return [project().version, study.version.number]


@cache
def fingerprint() -> str:
    """Of every file of every package, and of the version of every library that they require."""
    root: Path = settings.PACKAGE.parent
    digest = hashlib.sha256()
    for path in sorted(path for each in project().packages for path in (root / each).rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.read_bytes())
    for library in sorted(re.split(r"[^\w.-]", each)[0] for each in project().requirements):
        digest.update(metadata.version(library).encode())
    return digest.hexdigest()
