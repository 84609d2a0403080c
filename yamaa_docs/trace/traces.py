"""All that tracing finds out about a benchmark that the engine has reproduced."""

from dataclasses import dataclass, field
from pathlib import Path

from yamaa_docs.benchmarks.verify import Scratch
from yamaa_docs.prose.voice import Prose
from yamaa_docs.trace.left_out import Fates, fates_of
from yamaa_docs.trace.observed import Built
from yamaa_docs.trace.probes import PREFIX
from yamaa_docs.trace.tracer import Member, NoTraceError, Tracer


@dataclass
class Traces:
    """By dataset. If one is not in `built` or `fates`, the `reason` says why."""

    built: dict[str, Built] = field(default_factory=dict)
    fates: dict[str, Fates] = field(default_factory=dict)
    reason: str = "the run does not give the expected output, or the benchmark is not run"

    @property
    def has_every_fate(self) -> bool:
        return 0 < len(self.built) == len(self.fates)


def traces_of(scratch: Scratch, worded: list[Prose]) -> Traces:
    """Paths in the result are the benchmark's own, and not its copy's."""
    members = [
        Member.of(loaded, prose, output)
        for loaded, prose, output in zip(scratch.members, worded, scratch.outputs, strict=True)
    ]
    project: Path | None = scratch.members[-1].entry.project
    folder = scratch.folder.with_name(f"{PREFIX}copies")
    tracer, traced = Tracer(members, project, folder, scratch.moved), Traces()
    try:
        if len({member.domain for member in members}) < len(members):
            raise NoTraceError("two of the specs make datasets of one name")
        tracer.trace({member.domain: member.prose.dataset.columns for member in members})
        traced.built = tracer.built
        tracer.find_merged()
        for member in members:
            traced.fates[member.domain] = fates_of(member, tracer)
    except NoTraceError as error:
        traced.reason = str(error)
    return traced
