"""What a cover says of the release: which one this is, or that it is a draft after which."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from yamaa_docs.book.books import Book
from yamaa_docs.book.earlier import State, States, steps
from yamaa_docs.book.revisions import SHORT_DIGEST, WORKING_COPY
from yamaa_docs.history.shelf import Held
from yamaa_docs.review.signoff import STATUSES

_SHALLOW = "This clone is shallow, so earlier releases may be missing."


class Identity(NamedTuple):
    """`commit` is empty for a draft of one dataset. `note` says what makes it a draft."""

    version: str
    commit: str
    note: str


def identity_of(book: Book, states: States) -> Identity:
    """Models may be released apart. Where they stand differently, each is named."""
    edition = book.edition
    own = {m: _of_model(book, states, m) for m in dict.fromkeys(h.model for h in edition.now)}

    versions, commits, notes = ({m: one[index] for m, one in own.items()} for index in range(3))
    note = " ".join(filter(None, [_by_model(notes, " "), _SHALLOW * edition.line.is_shallow]))
    return Identity(_by_model(versions), _by_model(commits), note)


def status_by_model(book: Book) -> str:
    """SDTM is approved months before anyone reads the ADaM."""
    own = defaultdict(list)
    for document in book.documents:
        own[document.dataset.model].append(document.status)
    return _by_model({model: min(found, key=STATUSES.index) for model, found in own.items()})


def _by_model(texts: dict[str, str], between: str = "; ") -> str:
    models = defaultdict(list)
    for model, text in texts.items():
        models[text].append(model)
    if len(models) == 1:
        return next(iter(models))
    return between.join(f"{' and '.join(names)}: {t}" for t, names in models.items() if t)


def last_commit(book: Book) -> str:
    """For a page: a tagged commit if it holds all that is shown, or else that of the version."""
    main = book.documents[-1]
    commit, tagged = main.versions[-1].commit, main.past.tagged
    if commit is None:
        return ""
    filed = [claim.filed for document in book.documents for claim in document.evidence.claims]

    def holds_all(position: int) -> bool:
        return all(at is not None and at <= position for at in filed)

    if tagged and tagged.position >= commit.position and holds_all(tagged.position):
        commit = tagged
    later = "" if holds_all(commit.position) else ", with sign-offs that were recorded after it"
    return f"{commit.id[:SHORT_DIGEST]} of {commit.date}{later}"


def _of_model(book: Book, states: States, model: str) -> Identity:
    edition = book.edition.of_model(model)
    now = [state for state in states.now if state.held.model == model]
    issues, head = edition.issues(model), edition.line.head
    if issues and not (differs := _difference(issues[-1].held, now, states)):
        last = issues[-1]
        return Identity(last.name, last.commit[:SHORT_DIGEST], f"Released on {last.date}.")
    commit = ""
    if head:
        commit = head.tag.commit[:SHORT_DIGEST]
        if _difference(head.held, now, states):
            is_unread = _unread(head.held, states)
            commit = f"{'Not wholly in' if is_unread else 'Not committed: changes after'} {commit}"
    if issues:
        last = issues[-1]
        of = f"{last.name} (commit {last.commit[:SHORT_DIGEST]}, {last.date})"
        note = f"This is a draft, not a release. Since {of}, {differs} have changed."
        if reason := _unread(last.held, states):
            note = f"This counts as a draft, as it cannot be compared with {of}. {reason}"
        return Identity(f"Draft after {last.name}", commit, note)
    if edition.is_unknown:
        return Identity("Draft", "", "git could not give the releases, so this counts as a draft.")
    is_in_git = head or any(state.document and state.document.past.root for state in now)
    return Identity(
        "Draft" if is_in_git else WORKING_COPY, commit, "This is a draft, not a release."
    )


def _unread(held: Iterable[Held], states: States) -> str:
    """Why the first of these that cannot be read cannot."""
    unread = (state for state in states.at(held) if isinstance(state.form, str))
    return next((f"{one.held.domain} cannot be read then: {one.form}." for one in unread), "")


def _difference(held: Iterable[Held], now: list[State], states: States) -> str:
    found = steps(states.at(held), now)
    if not all(step.is_same for step in found):
        return "the specs"
    is_same = all(old and new and old.held.papers == new.held.papers for old, new in found)
    return "" if is_same else "the sign-offs, comments or document details"
