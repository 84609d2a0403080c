"""From a spec file to its definition, through the engine and with no study data."""

import functools
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from yamaa_docs.spec import engine
from yamaa_docs.spec.classify import kind_of
from yamaa_docs.spec.definition import Definition, portable_path, respelled, values_of
from yamaa_docs.spec.model import MALFORMED, Dataset
from yamaa_docs.spec.places import Place, find_places
from yamaa_docs.spec.project import Project, read_project
from yamaa_docs.spec.references import dependencies, from_disk, top_level
from yamaa_docs.spec.remedies import problem_of
from yamaa_docs.spec.yamlfile import read_yaml
from yamaa_docs.support.cache import Cache, key_of
from yamaa_docs.support.files import is_inside
from yamaa_docs.support.problems import InputError, Problem, relative

# A check reads no data, so it reports this of Parquet and SAS fields that a run finds typed.
TYPES_NEED_DATA = "unknown_intermediate_driver_type"
NOT_A_SPEC = 'this is not a yamaa spec, which begins with yamaa: "1.0" and type: spec.'


@dataclass(frozen=True)
class Entry:
    """One dataset's spec. `confined_to` is the folder that a benchmark may not leave."""

    path: Path
    project: Path | None = None
    default_model: str | None = None
    confined_to: Path | None = None


class Resource(NamedTuple):
    """A file that a spec names. `name` is the input that it belongs to, if any."""

    role: str
    name: str
    written: str
    path: str


@dataclass(frozen=True)
class Loaded:
    """A spec that the engine accepts has a dataset; a refused one has issues."""

    entry: Entry
    domain: str
    dataset: Dataset | None
    issues: list[engine.Issue]
    layers: list[Path]
    resources: list[Resource]
    places: dict[str, Place]

    @classmethod
    def stored_as(cls, entry: Entry, stored: dict[str, Any]) -> Self:
        return cls(
            entry,
            stored["domain"],
            Dataset(stored["definition"]) if stored["definition"] else None,
            [engine.Issue(*issue) for issue in stored["issues"]],
            [Path(layer) for layer in stored["layers"]],
            [Resource(*resource) for resource in stored["resources"]],
            {subject: Place(*place) for subject, place in stored["places"].items()},
        )

    @property
    def problems(self) -> list[Problem]:
        return [problem_of(issue) for issue in self.issues]

    @property
    def spec_files(self) -> list[Path]:
        """The layers, dictionaries, producers and project file behind the definition."""
        roles = ("mapping_dictionary", "producer_schema")
        named = [Path(r.path) for r in self.resources if r.role in roles]
        return [*self.layers, *named, *filter(None, [self.entry.project])]

    def files(self, role: str) -> dict[str, Path]:
        return {r.name: Path(r.path) for r in self.resources if r.role == role}

    def place(self, subject: str) -> Place:
        return self.places.get(subject) or Place(str(self.entry.path), 1)


def content_key(entry: Entry, root: Path | None = None) -> str:
    """Changes with any file behind the spec's meaning. With `root`, its place does not count."""
    files = dependencies(entry.path, entry.project, from_disk)
    hashes = [
        (relative(path, root) if root else str(path), content and hashlib.sha256(content).digest())
        for path, content in files.items()
    ]
    links = [path.is_symlink() for path in files]
    return key_of(entry.default_model if root else entry, hashes, links)


def load(entry: Entry, cache: Cache, key: str | None = None) -> Loaded:
    if cache.folder is None:
        return Loaded.stored_as(entry, _read(entry))
    return Loaded.stored_as(entry, cache.remember(key or content_key(entry), lambda: _read(entry)))


def load_unchecked(entry: Entry) -> Loaded | None:
    """For a caller that goes on to run the spec, which checks it too. None if it is malformed."""
    try:
        loaded = Loaded.stored_as(entry, _read(entry, check=False))
    except MALFORMED:
        return None
    return loaded if loaded.dataset else None


def project_problems(path: Path) -> list[Problem]:
    """What only the whole project shows, such as two specs that write the same file."""
    issues = engine.check_project(path)
    return [problem_of(issue) for issue in issues if issue.condition != TYPES_NEED_DATA]


def define(entry: Entry, resolved: engine.Resolved) -> Definition:
    spec = resolved.spec
    _inline_dictionaries(resolved, entry.confined_to)
    spec = respelled(spec)
    _make_paths_portable(spec)
    for resource in _resources(resolved):
        if resource.role == "producer_schema" and resource.name in spec["input"]:
            _link_producer(spec, resource, entry.project)
    project = read_project(entry.project) if entry.project else Project(entry.path, {})
    by_name = "ADaM" if spec["domain"].upper().startswith("AD") else "SDTM"
    model = spec.get("model") or project.members.get(entry.path) or entry.default_model or by_name
    metadata = list(values_of(spec, "submission"))
    cited = [
        d if isinstance(d, str) else d["document"]
        for listed in values_of(metadata, "documents")
        for d in listed
    ]
    called = [call["name"] for call in values_of(spec, "function") if "name" in call]
    bound = list(values_of(metadata, "codelist"))
    return Definition(
        spec=spec,
        model=model,
        codelists=_chosen(project.codelists(), bound) if bound else {},
        functions=_chosen(project.functions(), called) if called else {},
        documents={k: d["title"] for k, d in _chosen(project.documents(model), cited).items()},
    )


def _read(entry: Entry, check: bool = True) -> dict[str, Any]:
    definition, resolved = None, engine.Resolved({}, [str(entry.path)], [], {})
    issues: list[engine.Issue] = []
    try:
        # The engine's messages quote what it reads, and this may be a data file.
        if not entry.confined_to and entry.path.is_file() and kind_of(entry.path) is None:
            raise InputError(entry.path, NOT_A_SPEC)
        issues = engine.check(entry.path, entry.project) if check else []
        resolved = engine.resolve(entry.path, entry.project)
        paths = (given["path"].lower() for given in resolved.spec["input"].values())
        if not all(path.endswith((".csv", ".xml")) for path in paths):
            issues = [issue for issue in issues if issue.condition != TYPES_NEED_DATA]
        if not issues:
            definition = define(entry, resolved)
    except engine.RefusalError as refusal:
        issues = issues or refusal.issues
    except InputError as error:
        file, line, message, _ = error.problem
        issues = [engine.Issue("unreadable_file", "", "", [], file, line, message, {})]
    domain = (resolved.spec or top_level(from_disk(entry.path) or b"")).get("domain")
    return {
        "domain": domain if isinstance(domain, str) else entry.path.stem,
        "definition": definition,
        "issues": issues,
        "layers": resolved.layers,
        "resources": _resources(resolved),
        "places": find_places(resolved) if definition else {},
    }


def _resources(resolved: engine.Resolved) -> list[Resource]:
    return [
        Resource(
            r["role"],
            r["spec_path"].split(".")[1] if r["spec_path"].startswith("input.") else "",
            r["written"],
            r["location"].get("path", r["written"]),
        )
        for r in resolved.resources
    ]


def _chosen(available: dict[str, Any], used: list[Any]) -> dict[str, Any]:
    return {name: available[name] for name in used if isinstance(name, str) and name in available}


def _inline_dictionaries(resolved: engine.Resolved, confined_to: Path | None) -> None:
    files = {
        (r["declaring_source"], r["written"]): Path(r["location"]["path"])
        for r in resolved.resources
        if r["role"] == "mapping_dictionary"
    }
    read = functools.cache(read_yaml)

    def visit(node: Any, pointer: str) -> None:
        for name, value in enumerate(node) if isinstance(node, list) else node.items():
            if name == "dict" and pointer.endswith("/mapping") and isinstance(value, str):
                source = resolved.declared_in[f"{pointer}/dict"]["declaring_source"]
                path = files[source, value]
                if confined_to and not is_inside(path, confined_to):
                    message = f"the dictionary {path.name} lies outside the benchmark's folder"
                    raise InputError(source, f"{message}, so it is not published. Move it inside.")
                node[name] = dict(read(path))
            elif isinstance(value, dict | list):
                visit(value, f"{pointer}/{name}")

    if files:
        visit(resolved.spec, "")


def _make_paths_portable(spec: dict[str, Any]) -> None:
    for holder in (*spec["input"].values(), spec["output"]):
        holder.pop("relative_to", None)
        for field in ("path", "report"):
            if field in holder:
                holder[field] = portable_path(holder[field])


def _link_producer(spec: dict[str, Any], resource: Resource, project: Path | None) -> None:
    """Name the producer by its dataset, and take the types of the fields that this spec names."""
    producer = Entry(Path(resource.path), project)
    domain, types = _contract(producer, content_key(producer))
    outside_metadata = {k: v for k, v in spec.items() if k not in ("columns", "output")}
    derivations = [column.get("derivation") for column in spec["columns"]]
    named = set(re.findall(r"\w+", str([outside_metadata, derivations])))
    given = spec["input"][resource.name]
    given["schema"] = domain
    given["types"] = {name: kind for name, kind in types.items() if name in named}


@functools.lru_cache(maxsize=256)
def _contract(producer: Entry, _content: str) -> tuple[str, dict[str, str]]:
    spec = engine.resolve(producer.path, producer.project).spec
    types = {column["name"]: column["type"] for column in spec["columns"]}
    return spec["domain"], {name: types[name] for name in spec["output"]["columns"]}
