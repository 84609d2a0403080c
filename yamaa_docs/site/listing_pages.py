"""The pages that cover the whole site, and the links from each page to the next."""

from collections import defaultdict
from typing import Any

from yamaa_docs.book.readiness import ASPECTS
from yamaa_docs.formats.html import escape
from yamaa_docs.options import Options
from yamaa_docs.review.signoff import APPROVED, STATUSES
from yamaa_docs.site.links import HELP_PAGE, READINESS_PAGE, STATUS_PAGE, Links
from yamaa_docs.site.page import Page, make_page

type Summary = dict[str, Any]

_MODEL_ORDER = ("SDTM", "SEND", "ADaM", None)


def in_reading_order(summaries: list[Summary]) -> list[Summary]:
    return sorted(
        summaries, key=lambda s: (_MODEL_ORDER.index(s["model"]), s["domain"], s["folder"])
    )


def listing_pages(summaries: list[Summary], studies: list[Summary], options: Options) -> list[Page]:
    ordered = in_reading_order(summaries)
    groups: dict[str, list[Summary]] = defaultdict(list)
    for summary in ordered:
        groups[summary["model"] or "Other"].append(summary)
    filters = {
        "lifecycle": ("Lifecycle", sorted({s["lifecycle"] for s in ordered if "lifecycle" in s})),
        "verification": (
            "Verification",
            sorted({s["verification"] for s in ordered if "verification" in s}),
        ),
        "review": (
            "Benchmark review",
            [v for v in STATUSES if any(s.get("review") == v for s in ordered)],
        ),
        "status": ("Mapping spec", sorted({s["status"] for s in ordered})),
    }
    common = {"status": STATUS_PAGE, "readiness": READINESS_PAGE, "help_page": HELP_PAGE}
    datasets = [
        (s, dataset) for s in ordered for dataset in s["datasets"] if not s.get("is_negative")
    ]

    def page(folder: str, title: str, template: str, **context: Any) -> Page:
        return make_page(folder, title, template, links=Links(options, folder), **common, **context)

    return [
        page(
            "",
            "Specifications",
            "index.html",
            groups=groups,
            studies=studies,
            filters={name: given for name, given in filters.items() if given[1]},
            has_benchmarks=any("lifecycle" in summary for summary in ordered),
            next=next(filter(awaits_review, ordered), None),
            total=len(ordered),
        ),
        page(
            STATUS_PAGE,
            "Review status",
            "status.html",
            pages=ordered,
        ),
        page(
            READINESS_PAGE,
            "Submission readiness",
            "readiness.html",
            datasets=datasets,
            aspects=ASPECTS,
        ),
        page(HELP_PAGE, "How to review", "help.html", approvals=options.approvals),
    ]


def awaits_review(summary: Summary) -> bool:
    status = summary.get("review", summary["status"])
    return status in STATUSES[1:] and status != APPROVED


def pagers(summaries: list[Summary], options: Options) -> dict[str, str]:
    """By folder. They are added after the cache, so that a neighbour's edit rebuilds nothing."""
    series: dict[str | None, list[Summary]] = defaultdict(list)
    for summary in in_reading_order(summaries):
        series[summary["folder"].rpartition("/")[0]].append(summary)
    found = {}
    for pages in series.values():
        waiting = None
        for index in reversed(range(len(pages))):
            links = Links(options, pages[index]["folder"])
            others = {
                "Previous": pages[index - 1] if index else None,
                "Next to review": waiting,
                "Next": pages[index + 1] if index + 1 < len(pages) else None,
            }
            if others["Next to review"] is others["Next"]:
                del others["Next to review"]
            anchors = "".join(
                f'<a class="yd-{name.lower().replace(" ", "-")}" '
                f'href="{links.page(other["folder"])}">'
                f"<small>{name}</small> {escape(other['title'])}</a>"
                for name, other in others.items()
                if other
            )
            opening = '<nav class="yd-pager" aria-label="Other specifications">'
            found[links.folder] = anchors and f"{opening}{anchors}</nav>"
            waiting = pages[index] if awaits_review(pages[index]) else waiting
    return found
