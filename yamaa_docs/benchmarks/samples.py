"""A benchmark's inputs and expected output as far as they may be shown."""

from dataclasses import dataclass
from pathlib import Path

from yamaa_docs.benchmarks.folder import Benchmark
from yamaa_docs.benchmarks.tables import TABLE_SUFFIXES, Table, read_table
from yamaa_docs.benchmarks.verify import expected_file
from yamaa_docs.spec.lineage import Lineage, Node
from yamaa_docs.spec.load import Loaded
from yamaa_docs.spec.model import Data
from yamaa_docs.support.problems import InputError, Problem

# A page chooses the rows to show from among these.
MOST_READ, MOST_LINES = 20_000, 200


@dataclass(eq=False)
class Sample:
    """`owner` is the dataset that an expected file holds, or the raw file's name in lineage.

    A file that is no table has its opening `text`, unless it is binary.
    """

    path: Path
    name: str
    owner: Node | None = None
    table: Table | None = None
    note: str = ""
    text: str = ""


class Samples:
    def __init__(self, benchmark: Benchmark, members: list[Loaded]) -> None:
        self.benchmark, self.members = benchmark, members
        self.lineage = Lineage(members)
        self.problems: list[Problem] = []
        self.inputs, self.expected = self._read_inputs(), self._read_expected()

    def _read_inputs(self) -> list[Sample]:
        files = self.benchmark.input_files(self.members)
        owners: dict[Path, tuple[Node | None, Data]] = {path: (None, {}) for path in files}
        for member in self.members:
            for name, path in member.files("input_data").items():
                if member.dataset and path in owners:
                    feed = self.lineage.feeds[member.domain, name]
                    owners[path] = feed, member.dataset.inputs[name].fields
        samples = []
        for path, (owner, declared) in owners.items():
            used = (
                n.name
                for n in self.lineage.uses
                if owner == n._replace(name="") and n.name.isidentifier()
            )
            fields = [name for name in used if name != declared.get("ordinal")]
            samples.append(self._sample(path, owner, fields, declared))
        read = filter(self.benchmark.holds, self.benchmark.files_read(self.members))
        rest = [*read, *self.benchmark.held_in("input")]
        return samples + self._named(rest, files, "is read by no spec")

    def _read_expected(self) -> list[Sample]:
        made = {expected_file(self.benchmark, member): member for member in self.members}
        samples = []
        files = list(dict.fromkeys([*filter(None, made), *self.benchmark.files_in("expected")]))
        for path in files:
            dataset = made[path].dataset if path in made else None
            if path != self.benchmark.expected_error:
                owner = Node(dataset.domain, "") if dataset else None
                samples.append(
                    self._sample(path, owner, dataset.output["columns"] if dataset else [], {})
                )
        rest = self.benchmark.held_in("expected")
        return samples + self._named(rest, files, "is the output of no spec")

    def _named(self, paths: list[Path], shown: list[Path], otherwise: str) -> list[Sample]:
        """The files that are not shown, each with the reason."""
        return [
            Sample(
                path,
                path.relative_to(self.benchmark.folder).as_posix(),
                note=f"Not shown: this file {self.benchmark.why_withheld(path) or otherwise}.",
            )
            for path in dict.fromkeys(paths)
            if path not in shown
        ]

    def _sample(self, path: Path, owner: Node | None, fields: list[str], declared: Data) -> Sample:
        sample = Sample(path, path.relative_to(self.benchmark.folder).as_posix(), owner)
        suffix = path.suffix.lower()
        is_readable = suffix == ".csv" or (suffix in TABLE_SUFFIXES and (fields or owner))
        try:
            if is_readable:
                sample.table = read_table(path, MOST_READ, fields, declared)
            else:
                sample.note = "This file is not shown as a table."
        except InputError as error:
            sample.note = f"Not shown: {error.problem.message}"
            self.problems.append(error.problem)
        if sample.table is None and (opening := _opening(path)):
            sample.text, is_cut = "".join(opening[:MOST_LINES]), len(opening) > MOST_LINES
            reason = sample.note.replace("Not shown", "Not shown as a table") * bool(is_readable)
            sample.note = f"{reason} {'Its first lines are' if is_cut else 'It reads'}:".strip()
        return sample


def _opening(path: Path) -> list[str]:
    """The lines with which a text file begins."""
    with path.open("rb") as file:
        start = file.read(MOST_LINES * 1000)
    is_text = path.suffix.lower() not in TABLE_SUFFIXES[2:] and b"\0" not in start
    return start.decode("utf-8-sig", "replace").splitlines(keepends=True) if is_text else []
