"""Running a benchmark's book, which gives its documents their cases."""

from yamaa_docs.benchmarks.verify import Scratch, Verification, load_and_verify
from yamaa_docs.book.books import Book
from yamaa_docs.trace.coverage import cases_of
from yamaa_docs.trace.traces import Traces, traces_of


def try_out(book: Book) -> tuple[Verification, Traces]:
    benchmark, options, traced = book.unit.benchmark, book.options, Traces()
    assert benchmark

    def observe(scratch: Scratch) -> None:
        nonlocal traced
        run = book.documents[len(benchmark.others) :]
        for document, loaded in zip(run, scratch.members, strict=True):
            document.loaded = loaded
        traced = traces_of(scratch, [document.prose for document in run])
        for document in run if traced.built else ():
            document.cases = cases_of(traced.built[document.domain])

    loaded, verification = load_and_verify(
        benchmark, options.store, options.run_project_code, observe
    )
    for document, one in zip(book.documents, loaded, strict=True):
        document.loaded = one
    return verification, traced
