"""The tabs and links of a benchmark's page, and the lineage pages of a study."""

import json

import pytest

from tests.browser.markup import by_class, by_id, file_box, pages, rows, text
from tests.helpers import SPEC, edit, make_benchmark, run, write
from yamaa_docs.site.layout import Arrow, Box, draw, in_columns

REPOSITORY = "https://github.com/example/specs"


@pytest.fixture
def root(tmp_path):
    make_benchmark(tmp_path / "benchmarks" / "elderly")
    return tmp_path


def page_of(root, **options):
    return pages(root, "benchmarks", **options)["elderly"]


def tabs(page):
    return [text(section[0]) for section in page.iter("section")]


def test_tabs_without_content_are_absent(root):
    assert tabs(page_of(root)) == ["Your review", "Mapping spec", "yamaa code", "YAML"]


def test_the_brief_is_cut_from_the_full_prompt_unless_there_is_one(root):
    write(root / "tasks/elderly/full.md", "Task.\n\nInputs.\n\nEvery rule.\n\nWhere to save.\n")
    brief = file_box(page_of(root, prompts="tasks"), "Brief")
    assert text(brief[1]) == "Task. Inputs. Where to save."
    write(root / "tasks/elderly/brief.md", "Just do it.\n")
    write(root / "tasks/elderly/conventions.md", "Use Y.\n")
    shown = by_class(by_id(page_of(root, prompts="tasks"), "agent-prompt"), "yd-file")
    assert [text(box[0][0]) for box in shown] == ["Full", "Conventions only", "Brief"]
    assert text(shown[-1][1]) == "Just do it."


def test_solutions_are_shown_in_each_language_there_is(root):
    write(root / "solutions/elderly/result.R", "old <- dm$AGE >= 65\n")
    write(root / "solutions/elderly/result.sas", "data adsl;\nrun;\n")
    shown = by_class(by_id(page_of(root), "solution"), "yd-file")
    assert [text(box) for box in shown] == [
        "R solutions/elderly/result.R 1 line old <- dm$AGE >= 65",
        "SAS solutions/elderly/result.sas 2 lines data adsl; run;",
    ]


def test_every_file_has_an_edit_link_and_every_variable_a_source_link(root):
    write(root / "prompts/elderly/full.md", "Task.\n")
    write(root / "solutions/elderly/result.py", "pass\n")
    page = page_of(root, repo_url=REPOSITORY, edit_uri="edit/trunk/")
    own = ("README.md", "benchmark.yaml", "spec.yaml", "input/dm.csv", "expected/adsl.csv")
    files = [f"benchmarks/elderly/{name}" for name in own]
    files += ["prompts/elderly/full.md", "solutions/elderly/result.py"]
    assert {link.get("href") for link in by_class(page, "yd-edit")} == {
        f"{REPOSITORY}/edit/trunk/{file}" for file in files
    }
    (source,) = by_class(by_id(page, "var-AGE"), "yd-source")
    line = SPEC.splitlines().index("  - name: AGE") + 1
    assert source.get("href") == f"{REPOSITORY}/blob/trunk/benchmarks/elderly/spec.yaml#L{line}"


def test_without_a_repository_a_source_link_leads_to_the_yaml_tab(root):
    page = page_of(root)
    (source,) = by_class(by_id(page, "var-AGE"), "yd-source")
    assert by_id(by_id(page, "yaml"), source.get("href")[1:]) is not None
    assert by_class(page, "yd-edit") == []


def test_conventions_stand_apart_from_the_dataset_sheet(root):
    page = page_of(root)
    titles = [row[0] for row in rows(by_class(page, "yd-sheet")[0])]
    assert "Keys" in titles
    assert not [title for title in titles if "Convention" in title]
    assert "Names" in map(text, by_class(page, "yd-conventions")[0].iter("dt"))


def test_the_pager_leads_to_the_neighbours_and_past_what_is_decided(tmp_path):
    for name in "abcd":
        write(tmp_path / f"specs/{name}/spec.yaml", SPEC.replace("ADSL", f"AD{name.upper()}"))
    run(tmp_path, "sign", "specs/c", "--reviewer", "Reviewer One", "--decision", "approve")
    found = {
        folder: [text(link) for link in pager]
        for folder, page in pages(tmp_path, "specs").items()
        for pager in by_class(page, "yd-pager")
    }
    assert list(found.values()) == [
        ["Next ADB"],
        ["Previous ADA", "Next to review ADD", "Next ADC"],
        ["Previous ADB", "Next ADD"],
        ["Previous ADC"],
    ]


def make_study(folder, dependants):
    """An ADSL, and datasets that each copy its USUBJID and AGE."""
    write(folder / "adsl.yaml", SPEC)
    names = [f"AD{number:03}" for number in range(dependants)]
    for name in names:
        spec = SPEC.replace("ADSL", name).replace("adsl.csv", f"{name}.csv")
        spec = spec.replace("input/dm.csv, types: {AGE: int}", "adsl.csv, schema: adsl.yaml")
        write(folder / f"{name}.yaml", spec)
    section = {
        "standards": [{"name": "ADaMIG", "version": "1.3", "status": "Final"}],
        "specs": [f"{name}.yaml" for name in ("adsl", *names)],
    }
    project = {"yamaa": "1.0", "type": "project", "study": {"id": "S", "name": "S"}}
    project["study"] |= {"description": "S", "protocol_name": "S"}
    write(folder / "project.yaml", json.dumps(project | {"adam": section}))


def test_an_adsl_with_many_dependants_draws_a_few_and_lists_them_all(tmp_path):
    make_study(tmp_path / "s", 25)
    lineage = by_id(pages(tmp_path, "s")["s/adsl"], "lineage-AGE")
    graph = lineage.find(".//svg")
    assert int(graph.get("height")) < 400
    assert "and 19 more" in map(text, graph.iter("text"))
    assert {link.get("href") for link in lineage.find("dl").iter("a")} >= {
        f"../../s/ad{number:03}/#lineage-AGE" for number in range(25)
    }


def test_the_map_of_a_large_study_has_no_line_that_a_path_implies_and_joins_like_ends(tmp_path):
    make_study(tmp_path / "s", 14)
    for spec in (tmp_path / "s").glob("AD0*.yaml"):
        edit(spec, "output:", "  RAW: {path: input/dm.csv, key: [USUBJID]}\nbase: DM\noutput:")
        edit(spec, "{flag: AGE >= 65}", "RAW.OLD")
    page = pages(tmp_path, "s")["s"]
    graph = page.find(".//svg[@class='yd-graph']")
    assert list(map(text, graph.iter("text"))) == ["dm.csv", "ADSL", "AD000, AD001 and 12 more"]
    assert len(graph.findall("path")) == 2
    assert "ADSL, dm.csv" in map(text, page.iter("td"))


def test_a_copy_whose_label_or_type_differs_is_pointed_out(tmp_path):
    make_study(tmp_path / "s", 2)
    edit(tmp_path / "s/AD000.yaml", "label: Age", "label: Years")
    edit(tmp_path / "s/AD001.yaml", "type: int", "type: float")
    found = pages(tmp_path, "s")
    label = 'AD000.AGE is a copy of ADSL.AGE, but its label is "Years" and the source\'s is "Age".'
    assert label in text(found["s"])
    assert "AD001.AGE is a copy of ADSL.AGE, but its type is" in text(found["s"])
    assert label in text(by_id(found["s/ad000"], "lineage-AGE"))
    assert "is a copy of" not in text(by_id(found["s/ad000"], "lineage-USUBJID"))


def test_datasets_that_feed_each_other_are_still_drawn():
    boxes = [Box(name, name, None, "made") for name in "ABC"]
    arrows = [Arrow(*pair) for pair in ("AB", "BC", "CA", "AA")]
    columns = in_columns(boxes, arrows)
    assert sorted(box for column in columns for box in column) == boxes
    assert draw(columns, arrows, "Map").count("<path") == 4
