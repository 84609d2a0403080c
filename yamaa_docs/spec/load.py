"""From a spec file to its definition, through the engine and with no study data."""

import functools
import hashlib
import posixpath
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from yamaa_docs.spec import engine
from yamaa_docs.spec.classify import kind_of
from yamaa_docs.spec.code import code_hash
from yamaa_docs.spec.definition import Definition, respelled, values_of
from yamaa_docs.spec.first_format import Contracts, first_digest
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.named_fields import fields_by_input
from yamaa_docs.spec.paths import hidden_folder, is_absolute, path_fields
from yamaa_docs.spec.places import Place, find_places
from yamaa_docs.spec.project import Project, read_project
from yamaa_docs.spec.references import dependencies, from_disk, function_code, top_level
from yamaa_docs.spec.remedies import problem_of
from yamaa_docs.spec.shape import is_well_formed
from yamaa_docs.spec.subjects import Kind, Subject
from yamaa_docs.spec.yamlfile import list_in, mapping_in, read_yaml
from yamaa_docs.support.cache import Cache, key_of
from yamaa_docs.support.faults import Fault, contained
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


class Defined(NamedTuple):
    """`first_digest` is what the first record format made of it, and `study` its study's ID."""

    definition: Definition
    first_digest: str
    study: str


@dataclass(frozen=True)
class Loaded:
    """A spec that the engine accepts has a dataset; a refused one has issues, or else a fault."""

    entry: Entry
    domain: str
    definition: Definition | None = None
    issues: list[engine.Issue] = field(default_factory=list)
    layers: list[Path] = field(default_factory=list)
    resources: list[Resource] = field(default_factory=list)
    places: dict[Subject, Place] = field(default_factory=dict)
    first_digest: str = ""
    study: str = ""
    fault: Fault | None = None
    rules: dict[str, list[Place]] = field(default_factory=dict)

    @functools.cached_property
    def dataset(self) -> Dataset | None:
        return Dataset(self.definition) if self.definition else None

    @property
    def problems(self) -> list[Problem]:
        return [self.fault] if self.fault else [problem_of(issue) for issue in self.issues]

    def stopped_by(self, fault: Fault) -> Self:
        return replace(self, definition=None, fault=fault)

    def files(self, role: str) -> dict[str, Path]:
        return {r.name: Path(r.path) for r in self.resources if r.role == role}

    def place(self, subject: Subject) -> Place:
        """Where to edit it. For a variable that is its rule, though it be declared elsewhere."""
        rules = self.rules.get(subject.name) if subject.kind == Kind.VARIABLE else None
        return rules[0] if rules else self.places.get(subject) or Place(str(self.entry.path), 1)


def content_key(entry: Entry, root: Path | None = None) -> str:
    """Changes with any file behind the spec's meaning. With `root`, its place does not count."""
    files = dependencies(entry.path, entry.project, from_disk)
    # Where an absent file was looked for depends on the checkout's place, and changes nothing.
    hashes = [
        (
            relative(path, root) if root else str(path),
            content and hashlib.sha256(content).digest(),
            is_link,
        )
        for path, content in files.items()
        if (is_link := path.is_symlink()) or content is not None
    ]
    return key_of(entry.default_model if root else entry, hashes)


def load(entry: Entry, cache: Cache, key: str | None = None) -> Loaded:
    if cache.folder is None:
        return _read(entry)
    return cache.remember(key or content_key(entry), Loaded, lambda: _read(entry))


def load_contained(entry: Entry, cache: Cache, key: str | None = None) -> Loaded:
    done = contained(entry.path, lambda: load(entry, cache, key))
    return Loaded(entry, _domain(entry, {}), fault=done) if isinstance(done, Fault) else done


def load_unchecked(entry: Entry) -> Loaded | None:
    """For a caller that goes on to run the spec, which checks it too. None if it is malformed."""
    loaded = _read(entry, check=False)
    return loaded if is_well_formed(loaded.definition) else None


def project_problems(path: Path) -> list[Problem]:
    """What only the whole project shows, such as two specs that write the same file."""
    return problems_among(engine.check_project(path))


def problems_among(issues: list[engine.Issue]) -> list[Problem]:
    return [problem_of(issue) for issue in issues if issue.condition != TYPES_NEED_DATA]


def refusals_of(entry: Entry) -> list[engine.Issue]:
    """What the engine's check finds, without what it only reports for lack of data."""
    issues = engine.check(entry.path, entry.project)
    if any(issue.condition == TYPES_NEED_DATA for issue in issues):
        inputs = engine.resolve(entry.path, entry.project).spec["input"].values()
        if not all(given["path"].lower().endswith((".csv", ".xml")) for given in inputs):
            return [issue for issue in issues if issue.condition != TYPES_NEED_DATA]
    return issues


def study_of(entry: Entry) -> str:
    return read_project(entry.project).study_id if entry.project else ""


def define(entry: Entry, resolved: engine.Resolved) -> Defined:
    _inline_dictionaries(resolved, entry.confined_to)
    spec = respelled(resolved.spec)
    for holder in (*spec["input"].values(), spec["output"]):
        holder.pop("relative_to", None)
    definition = _with_project(spec, entry)
    contracts: Contracts = {
        r.name: _contract(producer := Entry(Path(r.path), entry.project), content_key(producer))
        for r in _resources(resolved)
        if r.role == "producer_schema" and r.name in spec["input"]
    }
    first = first_digest(definition, contracts)
    _settle_paths(spec, entry, resolved)
    if contracts:
        _link_producers(spec, contracts)
        if copied := _copied_labels(resolved):
            definition["copied_labels"] = copied
    if entry.project and definition["functions"]:
        for name, files in function_code(entry.project, from_disk).items():
            if name in definition["functions"] and (code := code_hash(files)):
                definition["functions"][name]["code"] = code
    return Defined(definition, first, study_of(entry))


def _with_project(spec: dict[str, Any], entry: Entry) -> Definition:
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


def _read(entry: Entry, check: bool = True) -> Loaded:
    defined, resolved = None, engine.Resolved({}, [str(entry.path)], [], {})
    issues: list[engine.Issue] = []
    try:
        # The engine's messages quote what it reads, and this may be a data file.
        if not entry.confined_to and entry.path.is_file() and kind_of(entry.path) is None:
            raise InputError(entry.path, NOT_A_SPEC)
        issues = refusals_of(entry) if check else []
        resolved = engine.resolve(entry.path, entry.project)
        if not issues:
            defined = define(entry, resolved)
    except engine.RefusalError as refusal:
        issues = issues or refusal.issues
    except InputError as error:
        file, line, message, _ = error.problem
        issues = [engine.Issue("unreadable_file", "", "", [], file, line, message, {})]
    definition, first, study = defined or (None, "", "")
    layers = list(map(Path, resolved.layers))
    places, rules = find_places(resolved) if defined else ({}, {})
    domain, resources = _domain(entry, resolved.spec), _resources(resolved)
    found = entry, domain, definition, issues, layers, resources, places, first, study
    return Loaded(*found, rules=rules)


def _domain(entry: Entry, spec: dict[str, Any]) -> str:
    return (
        str(spec["domain"]) if isinstance(spec.get("domain"), str) else written_domain(entry.path)
    )


def written_domain(spec: Path) -> str:
    """The name that the file itself gives, without asking the engine."""
    domain = top_level(from_disk(spec) or b"").get("domain")
    return domain if isinstance(domain, str) else spec.stem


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


def _settle_paths(spec: dict[str, Any], entry: Entry, resolved: engine.Resolved) -> None:
    """Spell each data path so that it says which file it is, but not where the checkout is."""
    # A layer that is named by an absolute path stays put when the checkout moves.
    layers = [r for r in resolved.resources if r["role"].endswith("_specification")]
    fixed = {r["location"]["path"] for r in layers if is_absolute(r["written"])}
    for _ in layers:
        fixed |= {r["location"]["path"] for r in layers if r["base_source"] in fixed}
    resources = {r["spec_path"]: r for r in resolved.resources}
    folder = relative(entry.path.parent, (entry.project or entry.path).parent)
    for place, (holder, name) in path_fields(spec).items():
        resource = resources.get(place, {})
        if is_absolute(resource.get("written", "")):
            holder[name] = hidden_folder(holder[name])
        elif resource.get("base_source") in fixed:
            holder[name] = hidden_folder(resource["location"]["path"])
        else:
            holder[name] = posixpath.normpath(f"{folder}/{holder[name]}")


def _link_producers(spec: dict[str, Any], contracts: Contracts) -> None:
    """Name each producer by its dataset, and take the types of the fields that this spec names."""
    named = fields_by_input(spec)
    for name, (domain, types) in contracts.items():
        read = {one: kind for one, kind in types.items() if one in named[name]}
        spec["input"][name] |= {"schema": domain, "types": read}


def _copied_labels(resolved: engine.Resolved) -> list[str]:
    """The engine says which file gave each label, but not whether `copy` did."""

    @functools.cache
    def copied_in(file: str) -> set[str]:
        content = from_disk(Path(file)) or b""
        listed = list_in(top_level(content).get("columns")) if b"copy" in content else []
        columns = list(map(mapping_in, listed))
        copied = (name for c in columns for name in mapping_in(c.get("copy")).get("columns", []))
        return set(copied) - {column.get("name") for column in columns if "label" in column}

    return [
        column["name"]
        for index, column in enumerate(resolved.spec["columns"])
        if (origin := resolved.declared_in.get(f"/columns/{index}/label"))
        and column["name"] in copied_in(origin["declaring_source"])
    ]


@functools.lru_cache(maxsize=256)
def _contract(producer: Entry, _content: str) -> tuple[str, dict[str, str]]:
    spec = engine.resolve(producer.path, producer.project).spec
    types = {column["name"]: column["type"] for column in spec["columns"]}
    return spec["domain"], {n: types[n] for n in spec["output"]["columns"] if n in types}
