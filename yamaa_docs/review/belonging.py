"""Which of the log's threads are a dataset's, and which are left to its study."""

import functools
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from yamaa_docs.history.past import Past
from yamaa_docs.review.log import home_of_log
from yamaa_docs.review.signoff import is_other_study
from yamaa_docs.review.threads import Log, Thread
from yamaa_docs.spec.load import Entry, study_of, written_domain
from yamaa_docs.spec.project import read_project
from yamaa_docs.support.files import normal
from yamaa_docs.support.problems import Problem


class _Index:
    """The threads that a log was read with, by the spec that each names."""

    def __init__(self, log: Log) -> None:
        self.threads = list(log.threads.values())
        self.named = defaultdict[Path, list[int]](list)
        for place, thread in enumerate(self.threads):
            self.named[normal(log.home / thread.topic.spec)].append(place)
        # Those about a dataset whose spec is gone: by that file, and by the dataset's name.
        self.gone = defaultdict[Path | str, list[int]](list)
        for named in (named for named in self.named if not os.path.exists(named)):
            for place in self.named[named]:
                if dataset := self.threads[place].topic.dataset:
                    self.gone[named].append(place)
                    self.gone[dataset].append(place)

    def about(self, spec: Path, aliases: Iterable[Path | str]) -> list[Thread]:
        places = {*self.named.get(spec, ()), *(p for a in aliases for p in self.gone.get(a, ()))}
        return [self.threads[place] for place in sorted(places)]


class Logs:
    """Every log that is looked at is read once."""

    def __init__(self) -> None:
        self._read: dict[Path, Log] = {}
        self._index: Callable[[Log], _Index] = functools.cache(_Index)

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
        found: list[Thread] = []
        for log in self.near(entry, past, top):
            index = self._index(log)
            is_own = index.gone and log.home == home_of_log(entry)
            namesake = [written_domain(entry.path)] if is_own else []
            found += _of_study(index.about(entry.path, [*former, *namesake]), entry)
        return tuple(found)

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

        threads = _of_study(list(log.threads.values()), entry)
        return tuple(t for t in threads if t.id not in claimed and is_left(t))


def _of_study(threads: list[Thread], entry: Entry) -> Iterator[Thread]:
    study = study_of(entry) if threads else ""
    return (t for t in threads if not is_other_study(t.topic.study, study))
