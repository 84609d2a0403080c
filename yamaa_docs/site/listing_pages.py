"""The pages that cover the whole site, and the links from each page to the next."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

from yamaa_docs.book.readiness import Gap, Need
from yamaa_docs.formats.html import escape
from yamaa_docs.options import Options
from yamaa_docs.review.signoff import APPROVED, STATUSES
from yamaa_docs.site.links import READINESS_PAGE, Links
from yamaa_docs.site.page import Summary

_MODEL_ORDER = ("SDTM", "SEND", "ADaM", None)


class Listing(NamedTuple):
    """What the whole site holds. `studies` are each one's folder, title and size.

    `gaps` are by a study's folder.
    """

    summaries: list[Summary]
    studies: list[tuple[str, str, int]]
    gaps: dict[str, list[Gap]]


def in_reading_order(summaries: list[Summary]) -> list[Summary]:
    return sorted(summaries, key=lambda s: (_MODEL_ORDER.index(s.model), s.domain, s.folder))


def front(listing: Listing, _: Links) -> dict[str, Any]:
    ordered = listing.summaries
    groups: dict[str, list[Summary]] = defaultdict(list)
    for summary in ordered:
        groups[summary.model or "Other"].append(summary)
    filters = {
        "lifecycle": ("Lifecycle", sorted({s.lifecycle for s in ordered} - {""})),
        "verification": ("Verification", sorted({s.verification for s in ordered} - {""})),
        "review": ("Benchmark review", [v for v in STATUSES if v in {s.review for s in ordered}]),
        "status": ("Mapping spec", sorted({s.status for s in ordered})),
    }
    return {
        "groups": groups,
        "studies": listing.studies,
        "filters": {name: given for name, given in filters.items() if given[1]},
        "has_benchmarks": any(summary.lifecycle for summary in ordered),
        "next": next(filter(awaits_review, ordered), None),
        "total": len(ordered),
    }


def status(listing: Listing, _: Links) -> dict[str, Any]:
    return {"pages": listing.summaries}


def gaps(listing: Listing, links: Links) -> dict[str, Any]:
    """A study's own page has the gaps that show only between its datasets."""
    rows = []
    for page in (summary for summary in listing.summaries if not summary.is_negative):
        folder = page.folder.rpartition("/")[0]
        for one in page.datasets:
            own = listing.gaps.get(folder) or (one.readiness.gaps if one.readiness else ())
            counts = Counter(gap.need for gap in own if gap.dataset == one.domain)
            href = links.page(page.folder, f"{one.prefix}readiness" * bool(one.readiness))
            if page.study and one.readiness:
                href = links.page(f"{folder}/{READINESS_PAGE}")
            rows.append((page, one, href, counts))
    return {"datasets": rows, "needs": [need for need in Need if need is not Need.STUDY]}


def awaits_review(summary: Summary) -> bool:
    status = summary.review or summary.status
    return status in STATUSES[1:] and status != APPROVED


def pagers(summaries: list[Summary], options: Options) -> dict[str, str]:
    """By folder. They are added after the cache, so that a neighbour's edit rebuilds nothing."""
    series: dict[str | None, list[Summary]] = defaultdict(list)
    for summary in in_reading_order(summaries):
        series[summary.folder.rpartition("/")[0]].append(summary)
    found = {}
    for pages in series.values():
        waiting = None
        for index in reversed(range(len(pages))):
            links = Links(options, pages[index].folder)
            others = {
                "Previous": pages[index - 1] if index else None,
                "Next to review": waiting,
                "Next": pages[index + 1] if index + 1 < len(pages) else None,
            }
            if others["Next to review"] is others["Next"]:
                del others["Next to review"]
            anchors = "".join(
                f'<a class="yd-{name.lower().replace(" ", "-")}" '
                f'href="{links.page(other.folder)}">'
                f"<small>{name}</small> {escape(other.title)}</a>"
                for name, other in others.items()
                if other
            )
            opening = '<nav class="yd-pager" aria-label="Other specifications">'
            found[links.folder] = anchors and f"{opening}{anchors}</nav>"
            waiting = pages[index] if awaits_review(pages[index]) else waiting
    return found
