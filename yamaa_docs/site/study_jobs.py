"""A study's part of a site: its datasets' pages, its own pages, and its workbooks."""

from dataclasses import replace

from yamaa_docs.book.books import Book, check_project
from yamaa_docs.formats.table import FORMATS, p21_file
from yamaa_docs.formats.xlsx.template.choice import template_hash
from yamaa_docs.site.catalogue import pages_of
from yamaa_docs.site.dataset_page import dataset_bundle, fault_bundle
from yamaa_docs.site.job import Job, results_of
from yamaa_docs.site.lineage_views import Context
from yamaa_docs.site.page import Bundle
from yamaa_docs.site.study_pages import Study
from yamaa_docs.spec.settings import settings_problems
from yamaa_docs.support.faults import Fault, contained
from yamaa_docs.support.files import content_hash
from yamaa_docs.support.problems import InputError


class StudyJobs:
    """Lineage needs every member, so they are loaded before any page is made.

    `whole` are the jobs that need all of the study. They are not wanted if it `is_served`.
    """

    def __init__(self, book: Book, is_served: bool) -> None:
        book, self.name = book.fresh(), book.unit.name
        found = book.load(as_whole=book.unit.whole and not is_served)
        self.study, self.whole = book.attempt(Study), dict[str, Job]()
        if book.unit.whole and book.accepted == book.documents:
            also = content_hash(book.unit.path), template_hash(book)
            self.whole[f"{self.name} checked"] = check = Job.of(book, _checked, also=also)
            self.whole[f"{self.name} workbooks"] = Job.of(book, _workbooks, also=also)
            if found is not None:
                check.keep(Bundle(problems=found))

    @property
    def pages(self) -> dict[str, Job]:
        study = self.study
        pages = zip(map(study.book.only, study.book.documents), study.folders, strict=True)
        return {at: Job.of(own, dataset_page, at, study.contexts[at]) for own, at in pages}

    def workbooks(self, done: dict[str, Bundle] | None = None) -> Bundle:
        """There are none if the project as a whole is refused."""
        if not self.whole:
            return Bundle()
        done = results_of(self.whole, self.study.book.options) if done is None else done
        checked, drawn = (done.pop(name) for name in self.whole)
        problems = [*checked.problems, *settings_problems(self.study.unit.path)]
        return Bundle(problems=problems) if problems else drawn

    def with_pages(self, bundle: Bundle, members: list[Bundle]) -> Bundle:
        """The study's own pages, and its workbooks unless a member's page met a fault."""
        study, name, book = self.study, self.name, self.study.book
        faults = [p for member in members for p in member.problems if isinstance(p, Fault)]
        refusals = [problem for loaded in book.loaded for problem in loaded.problems]
        for member in members:
            is_failing = member.summary and any(one.will_fail for one in member.summary.datasets)
            refusals += member.problems if is_failing else []
        study.problems = list(dict.fromkeys([*refusals, *faults, *bundle.problems]))
        study.summaries = [member.summary for member in members if member.summary]
        if refusals or faults or (bundle.problems and not bundle.files):
            bundle.files = {}
        elif self.whole and book.documents:
            models = dict.fromkeys(document.dataset.model for document in book.documents)
            titles = {f"{name}.xlsx": "Download the review workbook"}
            titles |= {p21_file(name, m): f"Pinnacle 21 spec, {m}" for m in models}
            made = (
                file for file in titles if not bundle.problems or f"{name}/{file}" in bundle.files
            )
            study.downloads = {file: titles[file] for file in made}
        pages = contained(study.unit.path, lambda: pages_of(study, book.options, name, study.title))
        if isinstance(pages, Fault):
            return fault_bundle(replace(book, documents=[], of_whole=[pages]), name, "")
        return replace(bundle, pages=pages)


def dataset_page(folder: str, around: Context, book: Book) -> Bundle:
    if book.settle().faults:
        return fault_bundle(book, folder, around.study)
    return dataset_bundle(book, folder, around)


def _checked(book: Book) -> Bundle:
    return Bundle(problems=check_project(book.unit.path))


def _workbooks(book: Book) -> Bundle:
    if book.faults or not book.settle().is_accepted:
        return Bundle(problems=book.faults)
    bundle = Bundle()
    for form in ("xlsx", "p21"):
        try:
            files = FORMATS[form].draw(book)
            bundle.files |= {f"{book.unit.name}/{name}": one for name, one in files.items()}
        except InputError as error:  # A refused template withholds the review workbook alone.
            bundle.problems.append(error.problem)
    return bundle
