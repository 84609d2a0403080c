"""Which of the log's threads are a dataset's, and which are left to its study."""

import functools
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from yamaa_docs.history.past import Past
from yamaa_docs.review.log import home_of_log
from yamaa_docs.review.signoff import is_other_study
from yamaa_docs.review.threads import Log, Thread
from yamaa_docs.spec.load import Entry, study_of, written_domain
from yamaa_docs.spec.project import read_project
from yamaa_docs.support.files import normal
from yamaa_docs.support.problems import Problem


class Logs:
    """Every log that is looked at is read once."""

    def __init__(self) -> None:
        self._read: dict[Path, Log] = {}
        self._domain: Callable[[Path], str] = functools.cache(written_domain)

    def __iter__(self) -> Iterator[Log]:
        return iter(self._read.values())

    @property
    def problems(self) -> list[Problem]:
        return [problem for log in self for problem in log.problems]

    def at(self, home: Path, top: Path) -> Log:
        if home not in self._read:
            self._read[home] = Log(home, top)
        return self._read[home]

    def near(self, entry: Entry, past: Past, top: Path) -> list[Log]:
        """Its own log, and then any that stayed behind when the spec or project file moved."""
        anchors = (past.root / (r.project or r.entry) for r in past.revisions if past.root)
        homes = dict.fromkeys([home_of_log(entry), *(anchor.parent for anchor in anchors)])
        return [self.at(home, top) for home in homes]

    def of_spec(self, entry: Entry, past: Past, top: Path) -> tuple[Thread, ...]:
        former = {past.root / revision.entry for revision in past.revisions if past.root}

        def is_ours(thread: Thread, home: Path) -> bool:
            named = normal(home / thread.topic.spec)
            if named == entry.path or not thread.topic.dataset or os.path.exists(named):
                return named == entry.path
            is_namesake = thread.topic.dataset == self._domain(entry.path)
            return named in former or (is_namesake and home == home_of_log(entry))

        return tuple(
            thread
            for log in self.near(entry, past, top)
            for thread in _of_study(log, entry)
            if is_ours(thread, log.home)
        )

    def of_whole(self, entry: Entry, top: Path, claimed: set[str]) -> tuple[Thread, ...]:
        """Those about the study of this spec as a whole, or about a dataset that has left it."""
        log = self.at(home_of_log(entry), top)
        members = read_project(entry.project).members if entry.project and log.threads else {}

        def is_left(thread: Thread) -> bool:
            topic = thread.topic
            project, spec = normal(log.home / topic.project), normal(log.home / topic.spec)
            if not entry.project:
                return not topic.project and not os.path.exists(spec)
            is_here = project == entry.project or not os.path.exists(project)
            return is_here and spec not in members

        return tuple(t for t in _of_study(log, entry) if t.id not in claimed and is_left(t))


def _of_study(log: Log, entry: Entry) -> Iterator[Thread]:
    study = study_of(entry) if log.threads else ""
    return (t for t in log.threads.values() if not is_other_study(t.topic.study, study))
