"""Work that could grow with the square of its input: a tenth of the size against the whole."""

from itertools import pairwise

from tests.helpers import SPEC, commit, git, make_benchmark, write
from tests.timing.clock import MKDOCS, OURS, cold, median_pair, timed
from tests.timing.repositories import as_site, relabel
from yamaa_docs.book.gathering import gather
from yamaa_docs.commands.decisions import decision, of_mapping_spec
from yamaa_docs.options import Options
from yamaa_docs.review.log import OPEN, Message, Topic, write_messages
from yamaa_docs.review.records import APPROVE, FOLDER, read_record, write_record
from yamaa_docs.review.threads import SIGNS

EACH = 10


def numbered(number):
    return SPEC.replace("ADSL", f"AD{number:03}").replace("adsl", f"ad{number:03}")


def as_study(folder):
    names = ", ".join(sorted(path.name for path in folder.glob("*.yaml")))
    write(folder / "project.yaml", f'yamaa: "1.0"\ntype: project\nadam: {{specs: [{names}]}}\n')


def one_folder(root, count):
    for number in range(count):
        write(root / f"specs/ad{number:03}.yaml", numbered(number))
    return as_site(root)


def one_study(root, count):
    for number in range(count):
        write(root / f"specs/study/ad{number:03}.yaml", numbered(number))
    as_study(root / "specs/study")
    return as_site(root)


def benchmarks(root, count):
    for number in range(count):
        relabel(make_benchmark(root / f"specs/b{number:03}") / "spec.yaml", number)
    return as_site(root)


def signed(root):
    books, _ = gather(Options(root, ("specs",)), to_sign=True)
    for document in (document for book in books for document in book.documents):
        for number in range(EACH):
            record = decision(document, f"Reviewer {number}", "", APPROVE, "", None)
            made = of_mapping_spec(record, document, document.form, document.producers_now())
            write_record(made.record, made.beside)
    commit(root, "Sign")
    return root


def commented(root):
    """For each record, a file of the comment log with one thread about the same spec."""
    for number, path in enumerate(sorted(root.glob(f"specs/**/{FOLDER}/*.json"))):
        record, home = read_record(path), path.parents[1]
        project = "project.yaml" if (home / "project.yaml").exists() else ""
        topic = Topic(record.name, record.name, spec=record.spec, project=project)
        code = "".join(SIGNS[number // len(SIGNS) ** n % len(SIGNS)] for n in range(16))
        said = record.reviewer, record.date, record.decided, f"Comment {number}"
        message = Message(f"{record.name}-{code}", *said, OPEN, str(number), topic)
        write_messages([message], home, record.folder)
    commit(root, "Comment")
    return root


def tagged(root):
    """A hundred releases, each of which changes one spec."""
    spec = min([*root.glob("specs/**/ad*.yaml"), *root.glob("specs/*/spec.yaml")])
    for number in range(100):
        relabel(spec, f"of release {number}")
        commit(root, f"Release {number}")
        git(root, "tag", f"v{number}")
    return root


def chain(root, count, is_study=False):
    """One output variable at the end of a chain of working variables."""
    names = ["AGE", *(f"W{number}" for number in range(count))]
    links = "".join(
        f"  - name: {name}\n    type: int\n    label: Step\n    derivation: {before} + 1\n"
        for before, name in pairwise([*names, "LAST"])
    )
    write(root / "specs/adsl.yaml", SPEC.replace("OLDFL]", "OLDFL, LAST]") + links)
    if is_study:
        as_study(root / "specs")
    return as_site(root)


def growing(scratch):
    def compare(what, roots, sizes, time):
        """`roots` hold one, a tenth and all. The first is the time of a command with no work."""
        floor = min(time(roots[0])[0] for _ in range(3))
        small, large = median_pair(lambda _: time(roots[1]), lambda _: time(roots[2]), 3)
        print(
            f"{what}: {small:.2f} s at {sizes[1]:,}, {large:.2f} s at {sizes[2]:,}; beyond an empty command's {floor:.2f} s, {(large - floor) / (small - floor):.1f} times"
        )

    sizes = 1, 40, 400
    for make in (one_folder, one_study, benchmarks):
        roots = [make(scratch / f"{make.__name__}-{n}", n) for n in sizes]
        for add in (signed, commented, tagged):
            for root in roots:
                timed(add(root), *MKDOCS)
            what = f"Cached build of {make.__name__}, {add.__name__}"
            compare(what, roots, sizes, lambda root: timed(root, *MKDOCS))

    sizes, export = (1, 100, 1000), (*OURS, "export", "specs", "--format")
    commands = {"p21": (*export, "p21"), "xlsx": (*export, "xlsx"), "mkdocs build": MKDOCS}
    for place, is_study in (("alone", False), ("in a study", True)):
        roots = [chain(scratch / f"chain {place} {n}", n, is_study) for n in sizes]
        for name, words in commands.items():
            what = f"{name} of a chain of working variables, {place}"
            compare(what, roots, sizes, lambda root, words=words: cold(root, *words))
