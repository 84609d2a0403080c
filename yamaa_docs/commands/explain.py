"""`yamaa-docs explain`: why a variable has its value. No other command reads a study's data."""

import contextlib
import difflib
from collections.abc import Iterable
from decimal import Decimal, InvalidOperation
from pathlib import Path

import click

from yamaa_docs.benchmarks.verify import importable
from yamaa_docs.options import Options
from yamaa_docs.prose.phrase import plain, printable
from yamaa_docs.prose.structure import one_record
from yamaa_docs.sources.discover import discover
from yamaa_docs.spec import engine
from yamaa_docs.spec.load import Loaded, load, written_domain
from yamaa_docs.spec.remedies import problem_of
from yamaa_docs.support.counting import counted
from yamaa_docs.support.machine import scratch_folder
from yamaa_docs.support.problems import InputError, Problem
from yamaa_docs.trace.observed import shown
from yamaa_docs.trace.outline import outline
from yamaa_docs.trace.steps import Cell
from yamaa_docs.trace.study_run import chain_of, run_chain
from yamaa_docs.trace.tracer import Member, NoTraceError, Tracer

MOST_SHOWN = 3

type Conditions = list[tuple[str, str]]


def explain(options: Options, variable: str, where: Conditions) -> list[Problem]:
    found = discover(options)
    domain, _, wanted = variable.strip().rpartition(".")
    entries = {entry: written_domain(entry.path) for unit in found.units for entry in unit.entries}
    if not entries:
        return found.problems
    path = options.root / options.sources[0]
    if domain:
        domain = _known(domain, entries.values(), path, "a dataset here")
    loaded = [load(entry, options.store) for entry in entries if domain in ("", entries[entry])]
    having = [one for one in loaded if wanted.lower() in map(str.lower, _variables(one))]
    if not having and (refusals := [problem for one in loaded for problem in one.problems]):
        return refusals
    names = (name for one in having or loaded for name in _variables(one))
    name = _known(wanted, names, path, f"a variable of {domain or 'any dataset here'}")
    if len(having) > 1:
        listed = ", ".join(f"{one.domain}.{name}" for one in having[:10])
        remedy = f"Name one: {listed}." if not domain else "Give the path of one spec."
        raise InputError(path, f"{len(having)} datasets have {name}. {remedy}")
    try:
        _explain(having[0], name, where, options)
    except engine.RefusalError as refusal:
        causes = (one for one in refusal.issues if one.condition != "producer_not_completed")
        return list(map(problem_of, causes))
    except NoTraceError as error:
        raise InputError(having[0].entry.path, f"there is no trace, as {error}.") from error
    return []


def _variables(loaded: Loaded) -> list[str]:
    return list(loaded.dataset.columns) if loaded.dataset else []


def _known(given: str, names: Iterable[str], path: Path, what: str) -> str:
    """The name as the spec spells it."""
    spelled = {name.lower(): name for name in names}
    if given in spelled.values() or given.lower() in spelled:
        return given if given in spelled.values() else spelled[given.lower()]
    close = [spelled[one] for one in difflib.get_close_matches(given.lower(), spelled, 3)]
    listed = f"There are: {', '.join([*spelled.values()][:40])}."
    hint = f"Did you mean {' or '.join(close)}?" if close else listed
    raise InputError(path, f"{given} is not {what}. {hint}")


def _explain(target: Loaded, name: str, where: Conditions, options: Options) -> None:
    assert target.dataset
    path, project, written = (
        target.entry.path,
        target.entry.project,
        target.dataset.output["columns"],
    )
    where = [
        (_known(n, written, path, f"an output variable of {target.domain}"), v) for n, v in where
    ]
    chain = chain_of(target, options.store)
    calling = [one for one in chain if one.dataset and one.dataset.functions]
    if calling and not options.run_project_code:
        message = f"{calling[0].domain} calls the project's own code. If you trust it, add "
        raise InputError(calling[0].entry.path, f"{message}--run-project-code.")
    home = (project or path).parent
    with (
        scratch_folder() as scratch,
        importable(home, home) if calling else contextlib.nullcontext(),
    ):
        members = run_chain(chain, scratch / "real")
        numbers = _matching(members[-1], where, path)
        tracer = Tracer(members, project, scratch / "copies")
        tracer.trace({target.domain: [name]})
        tracer.find_merged()
    built = tracer.built[target.domain]
    for number in numbers[:MOST_SHOWN]:
        keys = ", ".join(f"{key} = {built.value(number, key)}" for key in built.dataset.keys)
        click.echo(printable(f"{built.name}, record {number}: {keys}"))
        click.echo("\n".join(outline(Cell(built, number, name), options.root)) + "\n")
    if len(numbers) > MOST_SHOWN:
        total = counted(len(numbers), "record")
        click.echo(f"These are the first {MOST_SHOWN} of {total}. Narrow them with --where.")


def _matching(member: Member, where: Conditions, path: Path) -> list[int]:
    numbers = range(1, len(member.output) + 1)
    found, met = list(numbers), list[str]()
    for name, text in where:
        values = member.output.column(name)
        equal = {one for one in set(values) if _is_typed_as(one, text)}
        found = [number for number in found if values[number - 1] in equal]
        met.append(f"{name} = {text or 'missing'}")
        if not found:
            texts = (one for one in set(values) if isinstance(one, str) and text)
            close = sorted(one for one in texts if text.strip().lower() in one.lower())[:MOST_SHOWN]
            hint = f"Did you mean {' or '.join(close)}? " * bool(close and not equal)
            records = " ".join(plain(member.prose.item(one_record)).split())
            message = f"no {member.domain} record has {' and '.join(met)}. {hint}"
            raise InputError(path, printable(f"{message}Its records are: {records}"))
    if not found:
        raise InputError(path, f"{member.domain} has no records on this data.")
    return found


def _is_typed_as(given: object, text: str) -> bool:
    """Nothing typed means missing. cmd.exe leaves single quotes on a value."""
    if given is None or not text:
        return not text and given in (None, "")
    if isinstance(given, int | float):
        try:
            return Decimal(text) == Decimal(repr(given))
        except InvalidOperation:
            return False
    return shown(given, False) in (text, text.strip().strip("'\""))
