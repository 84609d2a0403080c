"""Invented repositories of any size, for timing."""

import itertools
import json
import re

from tests.helpers import BENCHMARKS, ROOT, SPEC, STUDY, commit, copy, make_benchmark, write

CONFIG = "site_name: Timing\ntheme: {name: material, font: false}\nplugins: [search, {yamaa-docs: {sources: [%s]}}]\n"
EMPTY_CONFIG = (
    "site_name: Empty\ntheme: {name: material, font: false, features: [navigation.prune]}\n"
)


def as_site(root, sources="specs"):
    write(root / "mkdocs.yml", CONFIG % sources)
    write(root / "docs/index.md", "# Timing\n")
    write(root / ".gitignore", "site/\nout/\nexport/\n")
    commit(root, "Add the site")
    return root


def relabel(spec, mark):
    spec.write_text(
        re.sub(r"(?m)^(    label: ).*$", rf"\g<1>Label {mark}", spec.read_text(), count=1)
    )


def edit_rule(spec, mark):
    """Another number in a rule, which changes no variable's name, type or label."""
    text = spec.read_text()
    pattern = r"(?m)^( +(?:- )?(?:when|condition|flag|breaks|filter): [^#\n]*?[\[<>=] ?)\d+\b"
    changed = re.sub(pattern, rf"\g<1>{mark + 2}", text, count=1)
    assert changed != text, spec
    spec.write_text(changed)


def benchmarks(root, count, originals=BENCHMARKS):
    """Copies of the single-spec benchmarks that can run, each different and with three versions."""
    sources = [
        spec.parent
        for spec in sorted(originals.glob("*/spec.yaml"))
        if any(spec.parent.glob("expected/*.csv")) and (spec.parent / "input").exists()
        if not (spec.parent / "project.yaml").exists()
    ]
    copies = list(zip(range(count), itertools.cycle(sources)))
    for version in range(3):
        for batch in itertools.batched(copies, max(10, count // 40)):
            for number, source in batch:
                folder = root / f"benchmarks/{source.name}-{number:04}"
                if not version:
                    (writable(source, folder) / "README.md").touch()
                relabel(folder / "spec.yaml", f"{number}.{version}")
            commit(root, f"Relabel {batch[0][0]}")
    return as_site(root, "benchmarks")


def writable(source, target):
    for path in (path for path in source.rglob("*") if path.is_file()):
        write(target / path.relative_to(source), path.read_bytes())
    return target


def empty_pages(root, count):
    """What MkDocs and Material cost alone."""
    for number in range(count):
        write(root / f"docs/group-{number // 20}/page-{number}.md", f"# Page {number}\n")
    write(root / "mkdocs.yml", EMPTY_CONFIG)
    return root


def study(root, count):
    """Our study, grown with copies of ADVS that all depend on ADSL."""
    folder = copy(STUDY, root / "specs/study")
    text, added = (folder / "adam/advs.yaml").read_text(), range(count - 8)
    for number in added:
        write(
            folder / f"adam/adx{number}.yaml",
            text.replace("domain: ADVS", f"domain: ADX{number}").replace("/advs", f"/adx{number}"),
        )
    project = folder / "project.yaml"
    more = "".join(f", adam/adx{number}.yaml" for number in added)
    project.write_text(project.read_text().replace("adam/advs.yaml", f"adam/advs.yaml{more}"))
    return as_site(root)


def with_data(root, times):
    """Our study, with its three subjects so many times over."""
    folder = copy(STUDY, root)
    for path in folder.glob("*/*.yaml"):
        path.write_text(re.sub(r"length: (3|11)\n", "length: 20\n", path.read_text()))
    for path in (ROOT / "tests/data/demo-01").iterdir():
        header, *rows = path.read_text().splitlines()
        copies = range(times if header.startswith("SUBJECT") else 0)
        rows = [f"{n}{row}" for n in copies for row in rows] or rows
        write(folder / "data/raw" / path.name, "\n".join([header, *rows, ""]))
    return folder


def long_input(root, count):
    """One spec on one file: the least that the engine can do with so many records."""
    write(root / "spec.yaml", SPEC)
    write(
        root / "input/dm.csv", "USUBJID,AGE\n" + "".join(f"S-{n},{n % 90}\n" for n in range(count))
    )
    return root


def many_variables(root, count):
    names = [f"V{number}" for number in range(count)]
    columns = "".join(
        f"  - name: {name}\n    type: int\n    label: Variable\n    derivation: AGE + {n}\n"
        for n, name in enumerate(names)
    )
    write(root / "specs/adsl.yaml", SPEC.replace("OLDFL]", f"OLDFL, {', '.join(names)}]") + columns)
    return as_site(root)


def long_codelist(root, count):
    write(
        root / "specs/adsl.yaml",
        SPEC
        + "    submission: {codelist: T, origins: [{type: Derived}], method: A flag.}\nmodel: ADaM\n",
    )
    terms = [{"value": f"T{number}", "decode": f"Term {number}"} for number in range(count)]
    codelists = {
        "yamaa": "1.0",
        "type": "codelists",
        "codelists": [{"id": "T", "name": "Terms", "items": terms}],
    }
    write(root / "specs/terms.yaml", json.dumps(codelists, indent=1))
    write(
        root / "specs/project.yaml",
        'yamaa: "1.0"\ntype: project\ncodelists: [terms.yaml]\nadam: {specs: [adsl.yaml]}\n',
    )
    return as_site(root)


def many_commits(root, count):
    for number in range(count):
        write(root / "specs/adsl.yaml", SPEC.replace("65", str(number)))
        commit(root, f"Use {number} years")
    return as_site(root)


def large_input(root, megabytes):
    folder = make_benchmark(root / "specs/x")
    (folder / "expected/adsl.csv").unlink()
    as_site(root)
    rows = (f"S-{number},70,{'x' * 86}\n" for number in range(megabytes * 10_000))
    write(folder / "input/dm.csv", ("USUBJID,AGE,NOTE\n" + "".join(rows)).encode())
    return root
