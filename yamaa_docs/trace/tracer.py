"""Running the copies, in memory, and trusting them only if they give the real output."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from yamaa_docs.prose.voice import Prose
from yamaa_docs.spec import engine
from yamaa_docs.spec.load import Loaded
from yamaa_docs.spec.model import Data, Template
from yamaa_docs.spec.project import read_project
from yamaa_docs.spec.shorthand import spec_text
from yamaa_docs.trace import branching, choosing, fallbacks
from yamaa_docs.trace.observed import Built, Listing
from yamaa_docs.trace.planner import Kinds, Planner
from yamaa_docs.trace.probes import AT, PREFIX, Copy

MOST_ATTEMPTS = 12
_PROBE = re.compile(rf"{PREFIX}(?:FIELD)?\d+")
_KINDS = Kinds(branching.rule, fallbacks.unconvertible, choosing.found)


class NoTraceError(Exception):
    """The message says why."""


class Member(NamedTuple):
    """A dataset to trace, with its files and what the real spec gave."""

    prose: Prose
    inputs: dict[str, Path]
    schemas: dict[str, Path]
    path: Path
    output: engine.Output

    @classmethod
    def of(cls, loaded: Loaded, prose: Prose, output: engine.Output) -> "Member":
        inputs, schemas = loaded.files("input_data"), loaded.files("producer_schema")
        return cls(prose, inputs, schemas, loaded.files("output_data")[""], output)

    @property
    def domain(self) -> str:
        return self.prose.dataset.domain


def planner_for(
    member: Member,
    lifted: tuple[Template, ...] = (),
    left_out: Iterable[str] = (),
    merges: bool = False,
) -> Planner:
    built = Built(Copy(member.prose.dataset, lifted, merges), member.inputs)
    return Planner(built, member.prose, _KINDS, left_out)


def project_fields(project: Path | None, folder: Path) -> Data:
    """A project's fields as a project file in another folder must spell them, with no spec."""
    fields = dict(read_project(project).fields) if project else {}

    def moved(written: object) -> object:
        is_path = project and isinstance(written, str)
        return (
            spelled_from(folder, project.parent / str(written)) if project and is_path else written
        )

    for name in {"codelists", "functions"} & set(fields):
        fields[name] = list(map(moved, fields[name]))
    if hosts := fields.get("environments"):
        fields["environments"] = {host: {"lock": moved(hosts[host]["lock"])} for host in hosts}
    return fields | {"yamaa": "1.0", "type": "project"}


def spelled_from(folder: Path, path: Path) -> str:
    """From a folder of copies, whose parent may hold a benchmark."""
    top = folder.parent
    return f"../{path.relative_to(top).as_posix()}" if top in path.parents else path.as_posix()


@dataclass
class Tracer:
    """`members` are in run order. Only specs are written to `folder`, and never any data.

    `moved` says where the copies are to find a file.
    """

    members: list[Member]
    project: Path | None
    folder: Path
    moved: Callable[[Path], Path] = Path
    built: dict[str, Built] = field(default_factory=dict)
    _copies: dict[str, Data] = field(default_factory=dict)
    _merging: set[str] = field(default_factory=set)
    _left_out: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def trace(self, wanted: Mapping[str, Iterable[str]]) -> None:
        """These variables of each dataset, and all that they rest on."""
        for _ in range(MOST_ATTEMPTS):
            planners = self._plan(wanted)
            self.built = {domain: planner.built for domain, planner in planners.items()}
            self._copies = {d: p.built.copy.spec(p.wanted) for d, p in planners.items()}
            surveys = {f"{d}{PREFIX}": built.survey.spec() for d, built in self.built.items()}
            try:
                outputs = self.run(self._copies | surveys)
            except engine.RefusalError as refusal:
                if not self._blame(refusal.issues):
                    break
                continue
            for member in self.members:
                copied = outputs[member.domain]
                if not member.output.is_part_of(copied):
                    raise NoTraceError(f"a copy of {member.domain} that shows its steps differs")
                self.built[member.domain].take(copied, outputs[f"{member.domain}{PREFIX}"])
            return
        raise NoTraceError("the engine cannot run a copy of the spec that shows its steps")

    def find_merged(self) -> None:
        """Which records were merged into each."""
        for domain, built in self.built.items():
            if built.copy.merges:
                (output,) = self.run_beside(domain, built.copy.unmerged())
                single, keys = Listing(output, 0, len(output)), built.dataset.keys
                for index in range(len(built.rows)):
                    same = single.having(keys, (built.rows.at(index, key) for key in keys))
                    if positions := [single.at(one, AT) for one in same]:
                        built.merged[built.rows.at(index, AT)] = positions

    def run_beside(self, domain: str, *specs: Data) -> list[engine.Output]:
        """Further specs that read a dataset's inputs."""
        named = {f"{domain}{PREFIX}{index}": spec for index, spec in enumerate(specs)}
        earlier = list(self._copies)[: list(self._copies).index(domain)]
        try:
            outputs = self.run({name: self._copies[name] for name in earlier} | named)
        except engine.RefusalError as refusal:
            raise NoTraceError("the engine cannot list the records that are not kept") from refusal
        return [outputs[name] for name in named]

    def run(self, specs: dict[str, Data]) -> dict[str, engine.Output]:
        """Each is named for the dataset whose inputs it reads."""
        self.folder.mkdir(exist_ok=True)
        members = {member.domain: member for member in self.members}
        for name, spec in specs.items():
            member = members[name.partition(PREFIX)[0]]
            inputs = {
                n: self._input(member, n.removeprefix(PREFIX), g) for n, g in spec["input"].items()
            }
            output = spec["output"] | {"path": f"{name}{member.path.suffix}"}
            text = spec_text(spec | {"domain": name, "input": inputs, "output": output})
            (self.folder / f"{name}.yaml").write_text(text, "ascii")
        if len(members) == 1 and not self.members[0].prose.dataset.functions:
            # A project takes twice as long to start.
            return {name: engine.run(self.folder / f"{name}.yaml", None) for name in specs}
        given = project_fields(self.project and self.moved(self.project), self.folder)
        fields = {n: given[n] for n in ("yamaa", "type", "functions", "environments") if n in given}
        path = self.folder / f"{PREFIX}.yaml"
        path.write_text(spec_text(fields | {"adam": {"specs": [f"{n}.yaml" for n in specs]}}))
        return engine.run_project(path)

    def _input(self, member: Member, name: str, given: Data) -> Data:
        path = member.inputs[name]
        if "schema" in given:
            given = {field: fact for field, fact in given.items() if field != "types"}
        if maker := next((one for one in self.members if one.path == path), None):
            return given | {
                "path": f"{maker.domain}{path.suffix}",
                "schema": f"{maker.domain}.yaml",
            }
        files = {"path": path} | ({"schema": member.schemas[name]} if "schema" in given else {})
        return given | {
            field: spelled_from(self.folder, self.moved(file)) for field, file in files.items()
        }

    def _plan(self, wanted: Mapping[str, Iterable[str]]) -> dict[str, Planner]:
        planners = {
            m.domain: planner_for(m, (), self._left_out[m.domain], m.domain in self._merging)
            for m in self.members
        }
        makers = {member.path: planners[member.domain] for member in self.members}
        for domain, planner in reversed(planners.items()):
            planner.want(*wanted.get(domain, ()))
            planner.plan()
            for stored in planner.built.inputs.values():
                if maker := makers.get(stored.path):
                    stored.maker = maker.built
                    maker.want(*(name for name in stored.wanted if name in maker.dataset.columns))
        return planners

    def _blame(self, issues: list[engine.Issue]) -> bool:
        """Learn from what stopped the copies: records merge, or a probe fails. False if neither."""
        found = False
        for issue in issues:
            if (built := self.built.get(Path(issue.file).stem)) is None:
                continue
            if issue.condition == "multiple_values_per_key" and not built.copy.merges:
                self._merging.add(built.name)
                found = True
                continue
            for probe in _PROBE.findall(" ".join(issue.spec_paths)):
                self._left_out[built.name] |= built.copy.owners[probe]
                found = True
        return found
