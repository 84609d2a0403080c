"""`yamaa-docs.yaml`, beside a project file: what the engine has no field for."""

import difflib
from pathlib import Path
from typing import Literal

import msgspec

from yamaa_docs.spec.yamlfile import read_yaml
from yamaa_docs.support.problems import InputError

SETTINGS_FILE = "yamaa-docs.yaml"


class Template(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The sponsor's workbook. `columns` gives our column for each of their headers."""

    file: str
    sheet: str
    columns: dict[str, str]


class Settings(msgspec.Struct, frozen=True):
    """`name` serves where the project declares no study."""

    name: str | int = ""
    title: str = ""
    sponsor: str = ""
    author: str = ""
    notice: str = ""
    logo: str = ""
    roles: tuple[str, ...] = ()
    origins: Literal["declared", "inferred"] = "declared"
    template: Template | None = None


def read_settings(project: Path) -> Settings:
    path, known = project.with_name(SETTINGS_FILE), Settings.__struct_fields__
    given = (read_yaml(path) if path.is_file() else None) or {}
    if not isinstance(given, dict):
        raise InputError(path, "this file must hold settings, one to a line, as in name: DEMO-01.")
    for key in (str(key) for key in given if key not in known):
        close = difflib.get_close_matches(key.lower(), known, 1)
        hint = f"Did you mean {close[0]}?" if close else f"Use: {', '.join(known)}."
        raise InputError(path, f"{key} is not a setting. {hint}")
    try:
        return msgspec.convert(dict(given), Settings)
    except msgspec.ValidationError as error:
        remedy = "Give text for name, and declared or inferred for origins."
        raise InputError(path, f"{error}. {remedy}") from error
