"""Files as people save them give the same result, or a message with the cause and remedy."""

import pytest

from tests.helpers import SPEC, edit, make_benchmark, run, sheets, write

BOM = b"\xef\xbb\xbf"
SAVED = {
    "crlf": lambda content: content.replace(b"\n", b"\r\n"),
    "byte-order mark": lambda content: BOM + content,
    "trailing empty lines": lambda content: content + b"\n\n",
    "no last line end": lambda content: content.rstrip(),
}


def page(folder):
    result = run(folder, "build", "bénch marks")
    assert result.exit_code == 0, result.stderr
    return (folder / "site/specs/élder ly/index.html").read_text("utf-8")


@pytest.fixture(scope="module")
def clean_page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    make_benchmark(folder / "bénch marks/élder ly")
    return page(folder)


@pytest.mark.parametrize("way", SAVED)
def test_the_way_a_file_was_saved_changes_nothing(tmp_path, clean_page, way):
    folder = make_benchmark(tmp_path / "bénch marks/élder ly")
    for name in ("benchmark.yaml", "README.md", "expected/adsl.csv"):
        write(folder / name, SAVED[way]((folder / name).read_bytes()))
    assert page(tmp_path) == clean_page


def test_other_letter_case(tmp_path):
    folder = make_benchmark(tmp_path / "bénch marks/élder ly")
    write(folder / "benchmark.yaml", "Lifecycle: Reviewed\nStandard: ADAM\n")
    write(folder / "README.md", "# Sujets âgés\n")
    for name in ("expected/adsl.csv", "expected", "benchmark.yaml", "README.md"):
        (folder / name).rename((folder / name).with_name((folder / name).name.swapcase()))
    html = page(tmp_path)
    assert "Sujets âgés" in html
    assert 'data-state="Reproduced"' in html
    assert 'data-state="reviewed"' in html


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("expected/adsl.csv", b"USUBJID;AGE;OLDFL\nS-1;70;Y\n", "not separated by commas"),
        ("expected/adsl.csv", b"USUBJID,AGE,OLDFL\nS-\xe9,70,Y\n", "not UTF-8"),
        (
            "expected/adsl.csv",
            b"ADSL\nUSUBJID,AGE,OLDFL\nS-1,70,Y\n",
            "header must be the first line",
        ),
        ("input/dm.csv", b"USUBJID;AGE\nS-1;70\n", "not separated by commas"),
        ("input/dm.csv", BOM + b"USUBJID,AGE\nS-1,70\n", "byte_order_mark: true"),
        ("input/dm.csv", b"USUBJID,AGE\nS-1,70\n\n", "Remove empty lines"),
        ("README.md", b"# Ag\xe9\n", "not UTF-8"),
        ("benchmark.yaml", b"- draft\n", "must be a mapping"),
        ("benchmark.yaml", b"lifecycle: done\n", "Use one of: draft, reviewed, finalized"),
        ("benchmark.yaml", b"review: [\n", "not valid YAML"),
        ("expected/error.yaml", b"phase: validation\n", "has no condition"),
    ],
)
def test_a_benchmark_file_that_cannot_be_used(tmp_path, name, content, message):
    write(make_benchmark(tmp_path / "x") / name, content)
    result = run(tmp_path, "build", "x")
    assert result.exit_code == 1
    assert message in result.stderr
    assert (tmp_path / "site/specs/x/x.xlsx").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            BOM + SPEC.encode(),
            "spec.yaml:1: spec.yaml holds a character outside ASCII [non_ascii_source]. The file begins with a byte-order mark.",
        ),
        (SPEC.encode("utf-16"), "Save it as UTF-8 without one."),
        (SPEC.replace("Elderly", "≥ 65").encode(), 'Write ≥ as "\\u2265" inside double quotes'),
        (SPEC.replace("Age", "Âge").encode("latin-1"), "write it as an escape"),
        (SPEC.replace('"1.0"', "1.0").encode(), 'Put the version in quotes: yamaa: "1.0".'),
        (SPEC.replace("  DM:", "\tDM:").encode(), "Indent with spaces, not tabs."),
        (SPEC.replace("ADSL", "&name ADSL").encode(), "share it through parent or include"),
        (b'schema_version: "0.5"\ndomain: ADSL\ncolumns: []\n', "Rewrite the file in language 1.0"),
    ],
)
def test_a_refused_spec_gets_its_cause_and_remedy(tmp_path, content, message):
    write(tmp_path / "spec.yaml", content)
    result = run(tmp_path, "check", ".")
    assert result.exit_code == 1
    assert message in result.stderr


def test_an_empty_spec_of_a_benchmark(tmp_path):
    write(make_benchmark(tmp_path / "x") / "spec.yaml", b"")
    assert "The file is empty" in run(tmp_path, "check", "x").stderr


def test_a_dictionary_means_what_the_engine_takes_it_to_mean(tmp_path):
    folder = make_benchmark(tmp_path / "x")
    edit(
        folder / "spec.yaml", "{flag: AGE >= 65}", "{mapping: {source: USUBJID, dict: terms.yaml}}"
    )
    write(folder / "terms.yaml", "No: No\n1:30: 010\n2024-13-45: 1:30\n'010': ~\n")
    write(folder / "input/dm.csv", "USUBJID,AGE\nNo,1\n1:30,1\n2024-13-45,1\n010,1\n")
    write(
        folder / "expected/adsl.csv",
        "USUBJID,AGE,OLDFL\nNo,1,No\n1:30,1,10\n2024-13-45,1,1:30\n010,1,\n",
    )
    assert "verification: Reproduced" in run(tmp_path, "check", "x").stdout
    rule = sheets(tmp_path, "x")["Mapping"][2]["Computational Method"]
    for entry in ('"No" → "No"', '"1:30" → 10', '"2024-13-45" → "1:30"', '"010" → missing'):
        assert entry in rule


def test_a_codelist_means_what_the_engine_takes_it_to_mean(tmp_path):
    write(
        tmp_path / "adsl.yaml",
        SPEC
        + "    submission: {codelist: T, origins: [{type: Derived}], method: A flag.}\nmodel: ADaM\n",
    )
    write(
        tmp_path / "project.yaml",
        """
        yamaa: "1.0"
        type: project
        adam: {specs: [adsl.yaml]}
        codelists:
          - codelists:
              - {id: T, name: Terms, items: [{value: No}, {value: Y}, {value: '010'}, {value: 1:30}]}
        """,
    )
    assert [row["Term"] for row in sheets(tmp_path)["Codelists"]] == ["No", "Y", "010", "1:30"]


@pytest.mark.parametrize(
    "readme",
    [
        "# Elderly subjects\r\r**Goal:** flag them.\r",
        "#\u00a0Elderly subjects\n\n**Goal:** flag them.\n",
        "#\tElderly subjects ##\n\n**Goal:** flag them.\n",
        "Elderly subjects\n===\n\n**Goal:** flag them.\n",
    ],
)
def test_the_way_a_title_was_typed_changes_nothing(tmp_path, readme):
    write(make_benchmark(tmp_path / "x") / "README.md", readme.encode())
    run(tmp_path, "export", "x", "--format", "md")
    text = (tmp_path / "export/x/index.md").read_text("utf-8")
    assert "\n# Elderly subjects\n" in text
    assert "<div><p><strong>Goal:</strong> flag them.</p></div>" in text


def test_what_a_file_manager_leaves_changes_nothing(tmp_path, clean_page):
    folder = make_benchmark(tmp_path / "bénch marks/élder ly")
    page(tmp_path)
    for place in (
        folder / "input",
        folder / "expected",
        tmp_path / "site",
        tmp_path / "site/specs",
    ):
        for name in ("desktop.ini", "Thumbs.db", ".DS_Store", "~$dm.xlsx"):
            write(place / name, "clutter")
    assert page(tmp_path) == clean_page


@pytest.mark.parametrize("name", ["terms.yaml", "input/dm.csv"])
def test_a_pointer_of_git_lfs_is_called_one(tmp_path, name):
    folder = make_benchmark(tmp_path / "x")
    edit(
        folder / "spec.yaml", "{flag: AGE >= 65}", "{mapping: {source: USUBJID, dict: terms.yaml}}"
    )
    write(folder / "terms.yaml", "S-1: Y\nS-2: ~\n")
    write(
        folder / name,
        f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n",
    )
    result = run(tmp_path, "build", "x")
    assert result.exit_code == 1
    assert "is only a Git LFS pointer. Install Git LFS, and run git lfs pull." in result.stderr
