"""Nothing leaks, and text stays text."""

import io
import json
import os
import subprocess
import zipfile
import zlib
from html.parser import HTMLParser

import pytest

from tests.helpers import (
    ROOT,
    SPEC,
    STUDY,
    commit,
    copy,
    edit,
    git,
    link,
    make_benchmark,
    run,
    run_process,
    tree,
    write,
)

SECRET = "PATIENT-4711"
SECRET_DATA = f"USUBJID,AGE\n{SECRET},70\n"


def everything_in(folder):
    """The text of every file, with workbooks and the cache's pages unpacked."""
    for content in tree(folder).values():
        yield content
        if zipfile.is_zipfile(io.BytesIO(content)):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                yield from map(archive.read, archive.namelist())
        if (start := content.find(b"\n\x78\x01")) > 0:
            yield zlib.decompressobj().decompress(content[start + 1 :])


def assert_nothing_leaks(folder, source):
    results = [run(folder, "build", source), run(folder, "check", source)]
    results += [
        run(folder, "export", source, "--format", form) for form in ("xlsx", "p21", "md", "json")
    ]
    published = b"".join(
        part for name in ("site", "export") for part in everything_in(folder / name)
    )
    logged = "".join(result.output for result in results).encode()
    assert SECRET.encode() not in published + logged + b"".join(everything_in(folder / ".cache"))
    assert str(folder).encode() not in published
    assert folder.as_posix().encode() not in published
    return results[1].stdout


def test_the_data_beside_a_study_is_never_read(tmp_path):
    study = copy(STUDY, tmp_path / "specs/study")
    for raw in (ROOT / "tests/data/demo-01").iterdir():
        write(study / "data/raw" / raw.name, raw.read_text().replace("DEMO", SECRET) + SECRET)
    write(tmp_path / "specs/loose/adsl.yaml", SPEC)
    write(tmp_path / "specs/loose/input/dm.csv", SECRET_DATA)
    write(tmp_path / "specs/loose/expected/adsl.csv", SECRET_DATA)
    assert "ADVS" in assert_nothing_leaks(tmp_path, "specs")


def by_path(folder, outside):
    edit(folder / "spec.yaml", "input/dm.csv", "../../private/dm.csv")


def by_absolute_path(folder, outside):
    edit(folder / "spec.yaml", "input/dm.csv", (outside / "dm.csv").as_posix())


def by_linked_file(folder, outside):
    (folder / "input/dm.csv").unlink()
    link(folder / "input/dm.csv", outside / "dm.csv")


def by_linked_folder(folder, outside):
    (folder / "input").rename(folder / "unused")
    link(folder / "input", outside)


def by_linked_expected_output(folder, outside):
    (folder / "expected/adsl.csv").unlink()
    link(folder / "expected/adsl.csv", outside / "dm.csv")


def by_linked_readme(folder, outside):
    (folder / "README.md").unlink()
    link(folder / "README.md", outside / "dm.csv")


def by_output_path(folder, outside):
    edit(folder / "spec.yaml", "path: adsl.csv", "path: ../../private/adsl.csv")


def by_absolute_output_path_inside(folder, outside):
    edit(folder / "spec.yaml", "path: adsl.csv", f"path: {folder.as_posix()}/adsl.csv")


def by_leaving_and_coming_back(folder, outside):
    edit(folder / "spec.yaml", "path: adsl.csv", "path: ../../benchmarks/x/adsl.csv")


def by_dictionary(folder, outside):
    write(outside / "arms.yaml", f"{SECRET}: PLACEBO\n")
    edit(
        folder / "spec.yaml",
        "{flag: AGE >= 65}",
        "{mapping: {source: USUBJID, dict: ../../private/arms.yaml}}",
    )


@pytest.mark.parametrize(
    "escape", [f for name, f in list(globals().items()) if name.startswith("by_")]
)
def test_a_benchmark_cannot_leave_its_folder(tmp_path, escape):
    outside = write(tmp_path / "private/dm.csv", SECRET_DATA).parent
    escape(make_benchmark(tmp_path / "benchmarks/x"), outside)
    commit(tmp_path, "Add the benchmark")
    before = tree(outside), tree(tmp_path / "benchmarks")
    report = assert_nothing_leaks(tmp_path, "benchmarks")
    assert "Not run. The path of" in report
    assert "outside the benchmark" in (tmp_path / "site/specs/x/index.html").read_text("utf-8")
    assert (tree(outside), tree(tmp_path / "benchmarks")) == before


def test_a_linked_prompt_or_solution_is_not_followed(tmp_path):
    secret = write(tmp_path / "private/dm.csv", SECRET_DATA)
    make_benchmark(tmp_path / "benchmarks/x")
    for name in ("prompts/x/full.md", "solutions/x/result.py"):
        (tmp_path / name).parent.mkdir(parents=True)
        link(tmp_path / name, secret)
    assert "Reproduced" in assert_nothing_leaks(tmp_path, "benchmarks")


HOSTILE = "</title><script>alert(1)</script><img src=x onerror=alert(1)> [a](javascript:alert(1)) | *b* {{ 7*7 }} \"'"


class Markup(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


def assert_inert(html):
    assert "<script>alert" not in html
    assert "{{" not in html.partition("<article")[2].partition("</article")[0]
    for tag, attributes in Markup(html).tags:
        assert tag != "img"
        assert not any(name.startswith("on") for name in attributes)
        assert not attributes.get("href", "").lower().startswith("javascript:")


@pytest.fixture
def hostile(tmp_path):
    folder = make_benchmark(tmp_path / "benchmarks/x")
    text = json.dumps(HOSTILE)
    edit(folder / "spec.yaml", "Elderly Flag", text)
    edit(
        folder / "spec.yaml",
        "{flag: AGE >= 65}",
        f"{{flag: {{condition: AGE >= 65, true_value: {text}}}}}",
    )
    cell = HOSTILE.replace('"', '""')
    write(folder / "expected/adsl.csv", f'USUBJID,AGE,OLDFL\n"{cell}",70,"{cell}"\nS-2,40,\n')
    write(folder / "input/dm.csv", f'USUBJID,AGE,"{cell}"\nS-1,70,1\nS-2,40,1\n')
    if os.name == "posix":
        write(folder / "input/<img src=x onerror=alert(1)>.csv", "A\n1\n")
    write(folder / "benchmark.yaml", f"review: {{concerns: [{text}]}}\n")
    write(tmp_path / "private.txt", SECRET)
    readme = f'# {HOSTILE}\n\n{HOSTILE}\n\n**Goal**\n\n--8<-- "private.txt"\n\n![badge](https://example.org/b.svg)\n'
    write(folder / "README.md", readme)
    write(tmp_path / "prompts/x/full.md", readme)
    write(tmp_path / "solutions/x/result.py", f"# {HOSTILE}\n")
    commit(tmp_path, HOSTILE)
    return tmp_path


def build_with_snippets(folder, plugins):
    extensions = "[pymdownx.snippets, attr_list, md_in_html, tables]"
    write(
        folder / "mkdocs.yml",
        f"site_name: x\ntheme: material\nplugins: {plugins}\nmarkdown_extensions: {extensions}\n",
    )
    (folder / "docs").mkdir(exist_ok=True)
    assert run_process(folder, "build", module="mkdocs").returncode == 0
    assert not any(SECRET.encode() in content for content in tree(folder / "site").values())


def test_contributors_text_is_inert_on_every_page(hostile):
    build_with_snippets(hostile, "[search, yamaa-docs]")
    for page in (hostile / "site/specs").rglob("*.html"):
        assert_inert(page.read_text("utf-8"))
    html = (hostile / "site/specs/x/index.html").read_text("utf-8")
    assert HOSTILE in Markup(html).text
    assert "<strong>Goal</strong>" in html
    assert '<a href="https://example.org/b.svg">badge</a>' in html
    assert "<img" not in (hostile / "site/search/search_index.json").read_text("utf-8")


def test_contributors_text_is_inert_in_exported_markdown(hostile):
    run(hostile, "export", "benchmarks", "--format", "md", "--out", "docs")
    assert "{{" not in (hostile / "docs/x/index.md").read_text("utf-8")
    build_with_snippets(hostile, "[search]")
    html = (hostile / "site/x/index.html").read_text("utf-8")
    assert "<script>alert" not in html
    assert not [
        tag
        for tag, given in Markup(html).tags
        if tag == "img" or "javascript:" in given.get("href", "")
    ]
    assert HOSTILE in Markup(html).text


@pytest.mark.parametrize("source", ["specs/dm.csv", "specs/arms.yaml", "specs/project.yaml"])
def test_a_data_file_that_is_named_as_a_spec_is_not_shown(tmp_path, source):
    write(tmp_path / "specs/dm.csv", SECRET_DATA)
    write(tmp_path / "specs/arms.yaml", f"{SECRET}: PLACEBO\n")
    write(tmp_path / "specs/project.yaml", 'yamaa: "1.0"\ntype: project\nadam: {specs: [dm.csv]}\n')
    assert "Refused" in assert_nothing_leaks(tmp_path, source)


def test_an_excluded_file_of_a_benchmark_is_not_shown(tmp_path):
    write(make_benchmark(tmp_path / "x") / "input/real.csv", SECRET_DATA)
    assert run(tmp_path, "build", "x", "--exclude", "real.csv").exit_code == 0
    assert SECRET.encode() not in b"".join(everything_in(tmp_path / "site"))


def page_of(folder, name="x"):
    return (folder / "site/specs" / name / "index.html").read_text("utf-8")


@pytest.mark.parametrize("marker", ["", "suite: timing\n", "lifecycle: draft\n"])
def test_a_stray_marker_leaves_a_study_a_study(tmp_path, marker):
    write(tmp_path / "s/adsl.yaml", SPEC.replace("input/", "data/"))
    write(tmp_path / "s/project.yaml", 'yamaa: "1.0"\ntype: project\nadam: {specs: [adsl.yaml]}\n')
    write(tmp_path / "s/data/dm.csv", SECRET_DATA)
    write(tmp_path / "s/benchmark.yaml", marker)
    assert "verification" not in assert_nothing_leaks(tmp_path, "s")
    assert (tmp_path / "site/specs/s/adsl/index.html").exists()
    assert (
        "warning: s/benchmark.yaml: this folder holds a study" in run(tmp_path, "check", "s").stderr
    )


def test_a_marker_with_no_spec_publishes_nothing(tmp_path):
    write(tmp_path / "x/benchmark.yaml", "")
    for name in ("input/dm.csv", "expected/dm.csv", "README.md"):
        write(tmp_path / "x" / name, SECRET_DATA)
    assert_nothing_leaks(tmp_path, "x")
    assert not (tmp_path / "site/specs/x").exists()
    assert "the benchmark has no spec" in run(tmp_path, "check", "x").stderr


def test_data_outside_the_two_folders_is_neither_shown_nor_run(tmp_path):
    folder = make_benchmark(tmp_path / "x")
    edit(folder / "spec.yaml", "input/", "data/")
    write(folder / "data/dm.csv", SECRET_DATA)
    assert "data/dm.csv lies outside the input and expected" in assert_nothing_leaks(tmp_path, "x")


def test_a_file_that_no_spec_uses_is_only_named(tmp_path):
    folder = make_benchmark(tmp_path / "x")
    for name in ("input/real.csv", "expected/listing.csv"):
        write(folder / name, SECRET_DATA)
    assert "Reproduced" in assert_nothing_leaks(tmp_path, "x")
    assert "Not shown: this file is read by no spec." in page_of(tmp_path)
    assert "Not shown: this file is the output of no spec." in page_of(tmp_path)


def test_data_listed_as_a_benchmarks_spec_is_not_shown(tmp_path):
    write(tmp_path / "x/benchmark.yaml", "entries: {python: [{specification: dm.csv}]}\n")
    write(tmp_path / "x/dm.csv", SECRET_DATA)
    assert_nothing_leaks(tmp_path, "x")
    assert "this is not a yamaa spec" in run(tmp_path, "check", "x").stderr


@pytest.fixture(params=["with git", "without git"])
def repository(request, tmp_path, monkeypatch):
    if request.param == "with git":
        git(tmp_path, "init")
    else:
        (tmp_path / ".git").mkdir()
        monkeypatch.setattr("yamaa_docs.support.repository.subprocess.run", no_such_program)
    return tmp_path


def no_such_program(*_, **__):
    raise FileNotFoundError


@pytest.mark.parametrize(
    ("rules", "name", "outcome"),
    [
        ({".gitignore": "input/"}, "x/input/dm.csv", "input/dm.csv is ignored by git"),
        ({".gitignore": "/x"}, "x/input/dm.csv", "input/dm.csv is ignored by git"),
        ({"x/.gitignore": "adsl.*\r\n"}, "x/expected/adsl.csv", "adsl.csv is ignored by git"),
        ({".git/info/exclude": "real.csv"}, "x/input/real.csv", "Reproduced"),
        ({".gitignore": "*.csv", "x/.gitignore": "![ad]*.csv"}, "x/input/real.csv", "Reproduced"),
        ({".gitignore": "*.md"}, "x/README.md", "Reproduced"),
        ({".gitignore": "solutions"}, "solutions/x/result.py", "Reproduced"),
    ],
)
def test_what_git_ignores_is_neither_shown_nor_run(repository, rules, name, outcome):
    make_benchmark(repository / "x")
    write(repository / name, SECRET_DATA)
    for file, text in rules.items():
        write(repository / file, text.encode())
    assert outcome in assert_nothing_leaks(repository, "x")
    assert "real.csv" not in page_of(repository)


@pytest.mark.parametrize("is_benchmark", [True, False])
def test_an_ignored_dictionary_is_not_published_in_the_rules(repository, is_benchmark):
    folder = make_benchmark(repository / "x")
    if not is_benchmark:
        (folder / "benchmark.yaml").unlink()
    edit(folder / "spec.yaml", "{flag: AGE >= 65}", "{mapping: {source: USUBJID, dict: arms.yaml}}")
    write(folder / "arms.yaml", f"{SECRET}: PLACEBO\n")
    write(repository / ".gitignore", "arms.yaml\n")
    assert_nothing_leaks(repository, "x")
    assert "would show arms.yaml, which git ignores" in run(repository, "check", "x").stderr


def test_a_link_does_not_bring_in_ignored_data(tmp_path):
    folder = make_benchmark(tmp_path / "x")
    (folder / "expected/adsl.csv").unlink()
    link(folder / "expected/adsl.csv", write(folder / "input/real.csv", SECRET_DATA))
    write(tmp_path / ".gitignore", "real.csv\n")
    commit(tmp_path, "Add the benchmark")
    assert "Not run" in assert_nothing_leaks(tmp_path, "x")


def test_a_rebuild_follows_what_git_ignores_and_asks_it_once(tmp_path, monkeypatch):
    for name in "xyz":
        make_benchmark(tmp_path / "all" / name)
    git(tmp_path, "init")
    run(tmp_path, "build", "all")
    assert "<td>S-1</td>" in page_of(tmp_path)
    write(tmp_path / ".git/info/exclude", "*.csv\n")
    git(tmp_path, "add", "--force", "all/y")
    asked, real = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda c, **k: asked.append(c[1]) or real(c, **k))
    run(tmp_path, "build", "all")
    assert asked.count("ls-files") == 1
    assert "<td>S-1</td>" not in page_of(tmp_path)
    assert "<td>S-1</td>" in page_of(tmp_path, "y")
