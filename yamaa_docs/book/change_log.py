"""A study's Change log: the net change of each release, and of the draft after the last."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from yamaa_docs.book.books import Book
from yamaa_docs.book.codelists import codelist_users
from yamaa_docs.book.earlier import State, States, Step, steps
from yamaa_docs.book.edition import Issue
from yamaa_docs.book.sheet import WHOLE, Column, Role, Row, Sheet, values
from yamaa_docs.history.versions import Form
from yamaa_docs.prose.changes import Described, describe
from yamaa_docs.prose.phrase import Words, all_of, plain, say, stacked
from yamaa_docs.prose.redline import side_by_side
from yamaa_docs.prose.voice import Prose
from yamaa_docs.spec.model import Dataset
from yamaa_docs.spec.subjects import Kind
from yamaa_docs.support.cache import Cache, key_of
from yamaa_docs.support.counting import counted


class _Entry(NamedTuple):
    key: str
    what: str
    before: str = ""
    after: str = ""


def change_log(book: Book, states: States) -> Sheet:
    columns = [Column("owner", "Dataset", Role.KEY)]
    columns += values(version="Version", date="Date", author="Author")
    columns += [Column("what", "What changed")]
    columns += (Column(title.lower(), title, Role.TEXT) for title in ("Before", "After", "Reason"))
    purpose = "What each release changed from the one before it, newest first."
    sheet = Sheet("Change log", purpose, columns)
    for issue, version, found in _releases(book, states):
        entries: list[tuple[State | None, _Entry]] = [
            (step.last, one) for step in found for one in _entries(step, book.options.store)
        ]
        if book.edition.line.is_shallow and not any(step.old for step in found):
            what = f"Earliest {'release' if issue else 'state'} in this shallow clone"
            entries = [(state, one._replace(what=what)) for state, one in entries]
        if issue and not entries:
            entries = [(None, _Entry("", "No change to the specs"))]
        models = dict.fromkeys(step.last.held.model for step in found)
        whole = "All" if len(models) == len(book.edition.models) else f"All {' and '.join(models)}"
        tags = issue.tags if issue else ()
        messages = list(dict.fromkeys(tag.message for tag in tags if tag.message))
        for number, (state, one) in enumerate(entries):
            # Every row has the reason, so that a filter keeps it, but only one has all its lines.
            reason = (line for m in messages for line in m.splitlines()[: 1 if number else None])
            before, after = side_by_side(one.before, one.after)
            owner = (state and state.document) or book.documents[0]
            # A row's ID starts with its owner's name, and a removed dataset's rows are another's.
            gone = state.held.domain if state and not state.document else ""
            key = ["version", tags[0].name if tags else "working", gone, one.key]
            cells = dict[str, Words](
                owner=state.held.domain if state else whole,
                version=version,
                date=issue and issue.date,
                author=", ".join(dict.fromkeys(tag.author for tag in tags if tag.author)),
                what=one.what,
                before=before,
                after=after,
                reason=stacked(reason) if issue else "Not released yet",
            )
            filled = [say(cells[column.id]) for column in columns]
            sheet.rows.append(Row(WHOLE, "/".join(filter(None, key)), filled, (), owner=owner))
    return sheet


def _releases(book: Book, states: States) -> Iterator[tuple[Issue | None, str, list[Step]]]:
    """Newest first. Each model is compared with its own last release."""
    edition = book.edition
    drafts = defaultdict[str, list[Step]](list)
    released = defaultdict[tuple[str, str], list[tuple[Issue, list[Step]]]](list)
    for model in edition.models:
        last, name = list[State](), "Draft"
        for issue in edition.issues(model):
            found = steps(last, states.at(issue.held))
            released[issue.commit, issue.name].append((issue, found))
            last, name = [_last_readable(s) for s in found if s.new], f"Draft after {issue.name}"
        drafts[name] += steps(last, (state for state in states.now if state.held.model == model))
    yield from ((None, name, found) for name, found in drafts.items())
    order = {release.tag.commit: number for number, release in enumerate(edition.line.releases)}
    for (_, name), own in sorted(released.items(), key=lambda pair: -order[pair[0][0]]):
        yield own[0][0], name, [step for _, found in own for step in found]


def _last_readable(step: Step) -> State:
    """So that the changes of a release that cannot be read show in the next."""
    return step.old if step.old and isinstance(step.last.form, str) else step.last


def _entries(step: Step, cache: Cache) -> list[_Entry]:
    form = step.last.form
    if step.new is None:
        return [_Entry("", "Dataset removed", before=_size(form))]
    if isinstance(form, str):
        return [_Entry("", "Not compared", after=f"The engine cannot read it: {form}.")]
    if not (both := step.datasets):
        what = "First readable version" if step.old else "Dataset added"
        return [_Entry("", what, after=_size(form))]
    if step.is_same:
        return []
    old, new = both

    def described() -> list[_Entry]:
        today = step.last.document
        prose = today.prose if today and today.dataset is new else Prose(new)
        return [_entry(one, new) for one in describe(Prose(old), prose)]

    key = key_of("change log", old.definition, new.definition)
    return cache.remember(key, list[_Entry], described)


def _entry(one: Described, dataset: Dataset) -> _Entry:
    """A change to anything but a variable names the output variables that it touches."""
    subject, what = one.change.subject, one.what
    touched = {Kind.CODELIST: codelist_users(dataset)[subject.name]}
    touched |= dict.fromkeys((Kind.INPUT, Kind.FUNCTION), one.alters)
    if names := [n for n in touched.get(subject.kind, ()) if n in dataset.output["columns"]]:
        what += f" (behind {plain(all_of(names))})"
    key = f"{str(subject).rstrip('/')}/{one.change.aspect}".rstrip("/")
    return _Entry(key, f"{what}, {one.aspect or one.change.kind}", *map(plain, one[3:5]))


def _size(form: Form | str) -> str:
    return "" if isinstance(form, str) else counted(len(form.dataset.output_columns), "variable")
