"""Running a study's dataset on its real data, after those that feed it. All stays in memory."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from yamaa_docs.prose.voice import Prose
from yamaa_docs.spec import engine
from yamaa_docs.spec.load import Loaded, load
from yamaa_docs.spec.model import Data
from yamaa_docs.spec.project import MODELS
from yamaa_docs.spec.shorthand import spec_text
from yamaa_docs.support.cache import Cache
from yamaa_docs.support.problems import InputError
from yamaa_docs.trace.tracer import Member, project_fields, spelled_from


def chain_of(target: Loaded, cache: Cache) -> list[Loaded]:
    """The specs to run, in order. One whose data is absent gives way to its saved output."""
    known: dict[Path, list[Loaded] | Path] = {}

    def needed(loaded: Loaded) -> list[Loaded] | Path:
        """Or else the data file that is absent."""
        chain, schemas = dict[Path, Loaded](), loaded.files("producer_schema")
        for name, path in loaded.files("input_data").items():
            if name in schemas and schemas[name] not in known:
                producer = load(replace(target.entry, path=schemas[name]), cache)
                known[schemas[name]] = needed(producer) if producer.dataset else path
            made = known[schemas[name]] if name in schemas else path
            if isinstance(made, list) and made[-1].files("output_data")[""] == path:
                chain |= {one.entry.path: one for one in made}
            elif not path.is_file():
                return made if isinstance(made, Path) else path
        return [*chain.values(), loaded]

    found = needed(target)
    if isinstance(found, Path):
        message = (
            f"{target.domain} needs this data file, which is absent. Put it here, and run again."
        )
        raise InputError(found, message)
    return found


def run_chain(chain: list[Loaded], folder: Path) -> list[Member]:
    """The specs as they are, in a project that lists no other."""
    folder.mkdir()
    fields = project_fields(chain[-1].entry.project, folder)
    listed = defaultdict[str, list[str]](list)
    for loaded in chain:
        assert loaded.dataset
        listed[loaded.dataset.model.lower()].append(spelled_from(folder, loaded.entry.path))
    project: Data = {name: value for name, value in fields.items() if name not in MODELS}
    project |= {name: fields.get(name, {}) | {"specs": specs} for name, specs in listed.items()}
    (folder / "project.yaml").write_text(spec_text(project), "ascii")
    outputs = engine.run_project(folder / "project.yaml")
    return [Member.of(one, Prose(one.dataset), outputs[one.domain]) for one in chain if one.dataset]
