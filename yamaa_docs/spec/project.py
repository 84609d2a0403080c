"""What a project file says. The engine judges it, but has no call that returns it."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from yamaa_docs.options import MODELS as MODELS
from yamaa_docs.spec.settings import Settings, read_settings
from yamaa_docs.spec.yamlfile import list_in, mapping_in, parse_yaml, read_yaml, texts_in
from yamaa_docs.support.files import normal, read_bytes
from yamaa_docs.support.problems import InputError

PLAIN_FOLDERS = {"config", "metadata", "project", "spec", "specs", "specifications", "yamaa"}


@dataclass(frozen=True)
class Project:
    path: Path
    fields: dict[str, Any]

    @property
    def study(self) -> dict[str, Any]:
        return mapping_in(self.fields.get("study"))

    @property
    def study_id(self) -> str:
        """Empty if the project declares no study."""
        return str(self.study.get("id") or "")

    @property
    def title(self) -> str:
        return str(self.study.get("name") or self.name)

    @property
    def name(self) -> str:
        return self.study_id or str(self.settings.name) or _telling_folder(self.path)

    @functools.cached_property
    def settings(self) -> Settings:
        """Finding the study reports a file that cannot be used."""
        try:
            return read_settings(self.path)
        except InputError:
            return Settings()

    def section(self, model: str) -> dict[str, Any]:
        return mapping_in(self.fields.get(model.lower()))

    @functools.cached_property
    def members(self) -> dict[Path, str]:
        """Every listed spec and its section's model, refused ones included."""
        return {
            normal(self.path.parent / written): model
            for model in MODELS.values()
            for written in texts_in(self.section(model).get("specs"))
        }

    def standards(self, model: str) -> list[str]:
        listed = map(mapping_in, list_in(self.section(model).get("standards")))
        return [f"{s.get('name', '')} {s.get('version', '')}".strip() for s in listed]

    def documents(self, model: str) -> dict[str, dict[str, Any]]:
        return {d["id"]: d for d in self.section(model).get("documents", [])}

    def codelists(self) -> dict[str, dict[str, Any]]:
        """By ID, with the engine's defaults filled in and the terminology they come from."""
        found = {}
        for source in self.fields.get("codelists", []):
            given = _shared_yaml(self.path.parent / source) if isinstance(source, str) else source
            standard = {"standard": dict(given["standard"])} if "standard" in given else {}
            for codelist in given["codelists"]:
                defaults = {"data_type": "text", "extensible": False}
                found[codelist["id"]] = defaults | standard | codelist
        return found

    def functions(self) -> dict[str, dict[str, Any]]:
        """By name, without their inline tests, which change no data."""
        files = (read_yaml(self.path.parent / f) for f in self.fields.get("functions", []))
        kept = ("description", "params", "returns", "may_return_missing", "implementations")
        return {f["name"]: {name: f[name] for name in kept if name in f} for f in files}


def _telling_folder(project: Path) -> str:
    """The nearest that is not named for its content, and no further up than the repository."""
    for folder in project.parents[:3]:
        if folder.name.lower() not in PLAIN_FOLDERS or (folder / ".git").exists():
            return folder.name or project.parent.name
    return project.parent.name


def read_project(path: Path) -> Project:
    """A file that cannot be read gives an empty project; the engine then says why."""
    try:
        return Project(path, mapping_in(_shared_yaml(path)))
    except InputError:
        return Project(path, {})


def _shared_yaml(path: Path) -> Any:
    """A file that every member of a study reads is parsed once."""
    return _parsed(read_bytes(path), path)


_parsed = functools.lru_cache(maxsize=32)(parse_yaml)
