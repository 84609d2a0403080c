"""What a benchmark review covers, and what the records of one say about it today."""

import hashlib
import os
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from yamaa_docs.benchmarks.folder import DATA_FOLDERS, Benchmark
from yamaa_docs.history.past import Past
from yamaa_docs.review.filing import is_ignored
from yamaa_docs.review.matching import as_of
from yamaa_docs.review.records import BENCHMARK, FIRST_FORMAT, Record
from yamaa_docs.review.signoff import Claim, Evidence, Standing, standing
from yamaa_docs.spec.classify import YAML_SUFFIXES
from yamaa_docs.spec.definition import digest_of
from yamaa_docs.spec.load import Loaded
from yamaa_docs.spec.references import as_written, dependencies, from_disk
from yamaa_docs.support.files import content_hash, files_under, is_inside

# A hash of each thing that is covered, by its name.
type Content = dict[str, str]

SPEC = "the spec"
_SYSTEM_FILES = ("desktop.ini", "thumbs.db", "~$")
_TEXT_SUFFIXES = {".csv", ".md", ".xml", ".json", ".ndjson", ".txt", *YAML_SUFFIXES}


class Spec(NamedTuple):
    """One of a benchmark's specs, with its history and the times of its commits."""

    loaded: Loaded
    past: Past
    times: dict[str, int]


class BenchmarkReview:
    def __init__(self, benchmark: Benchmark, specs: list[Spec]) -> None:
        self.benchmark, self.specs = benchmark, specs
        files = {*benchmark.input_files([s.loaded for s in specs]), *benchmark.files_in("expected")}
        files |= {readme} if (readme := benchmark.file("README.md")) else set()
        concerns = " ".join(" ".join(benchmark.concerns).split())
        self.content = {self._name(path): _saved_any_way(path) for path in sorted(files)}
        self.content["concerns"] = hashlib.sha256(concerns.encode()).hexdigest()
        # Its spec is the mistake that a negative benchmark shows, and has no approval of its own.
        if benchmark.expected_error:
            self.content[SPEC] = digest_of(sorted(map(_as_written_now, specs)))
        self.digest = digest_of(self.content)

    def standing(self, evidence: Evidence, needed: int) -> Standing:
        restated = evidence.restated(self._restated)
        return standing(restated, BENCHMARK, self.benchmark.folder.name, self.digest, needed)

    def changed_since(self, record: Record) -> list[str]:
        signed = record.signed or self.content
        return sorted(n for n in self.content | signed if self.content.get(n) != signed.get(n))

    def first_format_content(self, digest: str, decided: datetime) -> Content | None:
        """What a digest of the first format stands for, if the files are still the same."""
        covered = {name: value for name, value in self.content.items() if name != SPEC}
        present = {name: _saved_any_way(path) for name, path in self._data_files().items()}
        # Files that no spec uses were covered then, and others may have strayed in since.
        held = {self._name(path) for home in DATA_FOLDERS for path in self.benchmark.held_in(home)}
        unused = {name: value for name, value in present.items() if name in held}
        choices = (covered, unused | covered, present | covered)
        first = next((choice for choice in choices if digest_of(choice) == digest), None)
        return first and self._upgraded(first, decided, None)

    def _restated(self, claim: Claim) -> Record:
        record = claim.record
        if record.format != FIRST_FORMAT:
            return record
        if record.signed is None:
            signed = self.first_format_content(record.digest, record.instant)
        else:
            signed = self._upgraded(record.signed, record.instant, claim.filed)
        return replace(record, digest=digest_of(signed), signed=signed) if signed else record

    def _upgraded(self, first: Content, decided: datetime, filed: int | None) -> Content:
        """The first format covered stray files too, and left out a negative benchmark's spec."""
        content = {n: v for n, v in first.items() if n in self.content or not self._is_stray(n)}
        if SPEC in self.content:
            then = (_as_written_then(spec, decided, filed) for spec in self.specs)
            content[SPEC] = digest_of(sorted(then))
        return content

    def _is_stray(self, name: str) -> bool:
        """Whether a file that is not covered today was left out, rather than deleted."""
        return (
            name in self._data_files()
            or name.rpartition("/")[2].startswith(_SYSTEM_FILES)
            or is_ignored(self.benchmark.folder / name)
        )

    def _data_files(self) -> dict[str, Path]:
        """Every file that the first format covered as data."""
        folder = self.benchmark.folder
        homes = (path for path in folder.iterdir() if path.name.lower() in DATA_FOLDERS)
        files = [path for home in homes for path in files_under(home, with_clutter=True)]
        for loaded in (spec.loaded for spec in self.specs):
            files += loaded.files("input_data").values()
        made = {path for s in self.specs for path in s.loaded.files("output_data").values()}
        own = (path for path in files if path not in made and path.is_relative_to(folder))
        return {self._name(p): p for p in own if os.path.isfile(p) and is_inside(p, folder)}

    def _name(self, path: Path) -> str:
        return path.relative_to(self.benchmark.folder).as_posix().lower()


def _as_written_now(spec: Spec) -> str:
    entry = spec.loaded.entry
    return as_written(dependencies(entry.path, entry.project, from_disk).values())


def _as_written_then(spec: Spec, decided: datetime, filed: int | None) -> str:
    revision = as_of(spec.past.revisions, decided, filed, spec.times)
    if revision is None:
        return _as_written_now(spec)
    return as_written(spec.past.content(blob) for _, blob in revision.blobs)


def _saved_any_way(path: Path) -> str:
    """A hash that line ends, a byte-order mark and trailing empty lines do not change."""
    if path.suffix.lower() not in _TEXT_SUFFIXES:
        return content_hash(path)
    digest, held_back = hashlib.sha256(), ""
    with path.open(encoding="utf-8-sig", errors="backslashreplace") as file:
        while block := file.read(2**20):
            text = (held_back + block).rstrip("\n")
            held_back = (held_back + block)[len(text) :]
            digest.update(text.encode())
    return digest.hexdigest()
