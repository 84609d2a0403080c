"""`yamaa-docs.yaml`, beside a project file: what the engine has no field for."""

import difflib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import msgspec

from yamaa_docs.spec.logo import Logo, read_logo
from yamaa_docs.spec.yamlfile import Lined, list_in, mapping_in, read_yaml, texts_in
from yamaa_docs.support.files import normal
from yamaa_docs.support.problems import InputError, Problem

SETTINGS_FILE = "yamaa-docs.yaml"
_TEXT = "Give text for {}, in quotation marks if it has a colon or a bracket or is a number."
_REMEDIES = {
    "roles": "Give a list of names for roles, as in [Statistician, Data manager].",
    "origins": "Give declared or inferred for origins.",
    "template": "Give the file, sheet and columns of template, indented below it.",
    "columns": "Give each of their headers and our column for it under columns, as in "
    "{{Variable: name, Derivation: rule}}.",
}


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


# Any file may have a name.
SETTINGS = {*Settings.__struct_fields__} - {"name"}


def read_settings(project: Path) -> Settings:
    path = project.with_name(SETTINGS_FILE)
    given = (read_yaml(path) if path.is_file() else None) or Lined()
    if not isinstance(given, Lined):
        raise InputError(path, "this file must hold settings, one to a line, as in name: DEMO-01.")
    return _converted(given, Settings, path)


def logo_of(project: Path, settings: Settings) -> Logo | None:
    if not settings.logo:
        return None
    try:
        return read_logo(normal(project.parent / settings.logo.replace("\\", "/")))
    except InputError as error:
        path = project.with_name(SETTINGS_FILE)
        message = f"the logo {settings.logo} cannot be used: {error.problem.message}"
        remedy = " Give its path from this file's folder." * ("no such file" in message)
        raise InputError(path, message + remedy, read_yaml(path).lines["logo"]) from error


def settings_problems(project: Path) -> list[Problem]:
    """A document must not go out without its notice, its logo or its roles."""
    try:
        logo_of(project, read_settings(project))
    except InputError as error:
        return [error.problem]
    return []


def files_named(settings: dict[str, Any]) -> list[str]:
    """In settings that have not been judged, such as an old revision's."""
    named = texts_in([settings.get("logo"), mapping_in(settings.get("template")).get("file")])
    return [name.replace("\\", "/") for name in named]


def _converted[T: msgspec.Struct](given: Lined, kind: type[T], path: Path, under: str = "") -> T:
    """Key by key, so that each error has its own line and remedy. An empty value is none."""
    fields, values = {field.name: field for field in msgspec.structs.fields(kind)}, {}
    for key, value in given.items():
        line = given.lines[key]
        if key not in fields:
            hint = _hint(key, list(fields))
            raise InputError(path, f"{key} is not a setting{under}. {hint}", line)
        if key == "template" and isinstance(value, Lined):
            values[key] = _converted(value, Template, path, " of template")
        elif value is not None:
            try:
                tidy = _roles_in(value) if key == "roles" else value
                values[key] = msgspec.convert(tidy, fields[key].type)
            except msgspec.ValidationError as error:
                remedy = _REMEDIES.get(key, _TEXT).format(key)
                raise InputError(path, f"{key}{under} cannot be used. {remedy}", line) from error
            if key == "roles":
                _check_roles(values[key], path, line)
    if lacking := [name for name, one in fields.items() if one.required and name not in values]:
        message = f"template has no {' and no '.join(lacking)}. {_REMEDIES['template']}"
        raise InputError(path, message, min(given.lines.values(), default=None))
    return kind(**values)


def _roles_in(value: Any) -> list[Any]:
    """People leave out the brackets."""
    return [role.strip() for role in value.split(",")] if isinstance(value, str) else list_in(value)


def _check_roles(roles: Any, path: Path, line: int) -> None:
    folded = [" ".join(role.split()).casefold() for role in roles]
    for role, name in zip(roles, folded, strict=True):
        if not name or folded.count(name) > 1:
            fault = f"lists {role} twice" if name else "has an empty name"
            raise InputError(path, f"roles {fault}. {_REMEDIES['roles']}", line)


def _hint(key: str, known: Sequence[str]) -> str:
    close = difflib.get_close_matches(key.lower(), known, 1)
    return f"Did you mean {close[0]}?" if close else f"Use: {', '.join(known)}."
