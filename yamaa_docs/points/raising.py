"""All of a dataset's points, with like ones merged."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from yamaa_docs.points.imputed import unflagged_imputations
from yamaa_docs.points.methods import contradicting_methods
from yamaa_docs.points.missing import missing_in_a_category
from yamaa_docs.points.point import Finding, Point, Suspicion
from yamaa_docs.points.results import outside_the_codelist, required_but_missing
from yamaa_docs.points.stale import stale_methods
from yamaa_docs.points.ties import decided_by_file_order
from yamaa_docs.points.trials import run_trials
from yamaa_docs.points.unreached import unreached_branches
from yamaa_docs.prose.phrase import Name, say
from yamaa_docs.prose.voice import Prose
from yamaa_docs.spec.model import Dataset
from yamaa_docs.support.cache import Cache

FINDERS: list[Callable[[Prose], Iterator[Finding]]] = [
    missing_in_a_category,
    unreached_branches,
    outside_the_codelist,
    required_but_missing,
    unflagged_imputations,
    decided_by_file_order,
    contradicting_methods,
]


def points_of(prose: Prose, earlier: Sequence[Dataset], cache: Cache) -> list[Point]:
    """`earlier` are the versions whose changes are still to be confirmed, newest first."""
    findings = [finding for find in FINDERS for finding in find(prose)]
    answers = run_trials([one.trial for one in findings if isinstance(one, Suspicion)], cache)
    points = []
    for finding in findings:
        if isinstance(finding, Point):
            points.append(finding)
        elif (results := answers.get(finding.trial)) and (point := finding.judge(results)):
            points.append(point)
    return _merged([*points, *stale_methods(prose.dataset, earlier)])


def _merged(points: Iterable[Point]) -> list[Point]:
    groups: dict[tuple[str, Hashable], list[Point]] = {}
    for point in points:
        groups.setdefault((point.kind, point.facts), []).append(point)
    return [_as_one(like) for like in groups.values()]


def _as_one(like: list[Point]) -> Point:
    """Where their examples differ, the first one's says which variable it is of."""
    first, names = like[0], tuple(dict.fromkeys(name for one in like for name in one.names))
    if first.example and len(names) > 1 and any(one.example != first.example for one in like):
        first = first._replace(example=say(Name(first.names[0]), ": ", first.example))
    return first._replace(names=names)
