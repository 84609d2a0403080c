"""Where variables come from and what uses them."""

import pytest

from tests.helpers import STUDY, edit, write
from yamaa_docs.book.gathering import gather
from yamaa_docs.options import Options
from yamaa_docs.spec.analysis.names import RECORDS
from yamaa_docs.spec.lineage import Lineage, Mismatch, Node

DM = """\
yamaa: "1.0"
type: spec
domain: DM
keys: [USUBJID]
input:
  RAW: {path: raw/subjects.csv, types: {YEARS: int}}
output: {path: dm.csv, columns: [USUBJID, AGE]}
columns:
  - {name: USUBJID, type: str, label: Subject, derivation: RAW.ID}
  - {name: AGE, type: int, label: Age, derivation: RAW.YEARS}
"""
ADSL = """\
yamaa: "1.0"
type: spec
domain: ADSL
keys: [USUBJID]
input:
  SUBJ: {path: dm.csv, types: {AGE: int}}
  EX: {path: raw/doses.csv, types: {DOSE: float}, key: [USUBJID]}
base: SUBJ
filter: SUBJ.AGE >= 18
output: {path: adsl.csv, columns: [USUBJID, AGE, OLDFL, FIRST, TOTAL]}
intermediates:
  - id: DOSED
    dataset: EX
    key: [USUBJID]
    filter: EX.GIVEN = 'Y'
    order_by: [EX.DAY]
    keep: first
columns:
  - {name: USUBJID, type: str, label: Subject, derivation: SUBJ.USUBJID}
  - {name: AGE, type: int, label: Age, derivation: SUBJ.AGE}
  - {name: OLDFL, type: str, label: Elderly, derivation: {flag: AGE >= 65}}
  - {name: FIRST, type: float, label: First Dose, derivation: DOSED.DOSE}
  - name: TOTAL
    type: float
    label: Total Dose
    derivation:
      aggregate: {expr: SUM(EX.DOSE), filter: EX.GIVEN = 'Y'}
"""


def lineage_of(folder):
    options = Options(root=folder, sources=(str(folder),), cache=False)
    members = [loaded for book in gather(options)[0] for loaded in book.loaded]
    assert [problem for member in members for problem in member.problems] == []
    return Lineage(members)


def sources(lineage, dataset, name):
    return {
        (str(node), role)
        for node, role in lineage.sources[Node(dataset, name)]
        if role != "records"
    }


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "dm.yaml", DM)
    write(tmp_path / "adsl.yaml", ADSL)
    return tmp_path


def test_an_input_is_the_dataset_that_writes_its_path(folder):
    lineage = lineage_of(folder)
    assert sources(lineage, "ADSL", "AGE") == {("DM.AGE", "value")}
    assert sources(lineage, "DM", "AGE") == {("subjects.csv.YEARS", "value")}
    assert lineage.read_through[Node("doses.csv", "DOSE", raw=True)] == [("ADSL", "EX")]


def test_a_schema_link_is_followed_whatever_the_path(folder):
    edit(folder / "adsl.yaml", "dm.csv, types: {AGE: int}", "delivered/dm.csv, schema: dm.yaml")
    assert sources(lineage_of(folder), "ADSL", "AGE") == {("DM.AGE", "value")}


def test_a_name_alone_links_nothing(folder):
    edit(folder / "adsl.yaml", "path: dm.csv", "path: delivered/dm.csv")
    link, _ = lineage_of(folder).sources[Node("ADSL", "AGE")]
    assert link.node == Node("dm.csv", "AGE", raw=True)


def test_two_files_of_one_name_stay_apart(folder):
    edit(folder / "adsl.yaml", "raw/doses.csv", "other/subjects.csv")
    assert len({feed for feed in lineage_of(folder).feeds.values() if feed.raw}) == 2


def test_a_lookup_counts_keys_filters_and_sort_keys_apart_from_the_value(folder):
    assert sources(lineage_of(folder), "ADSL", "FIRST") == {
        ("doses.csv.DOSE", "value"),
        ("doses.csv.USUBJID", "join key"),
        ("ADSL.USUBJID", "join key"),
        ("doses.csv.GIVEN", "filter"),
        ("doses.csv.DAY", "sort key"),
    }


def test_an_aggregate(folder):
    assert sources(lineage_of(folder), "ADSL", "TOTAL") == {
        ("doses.csv.DOSE", "value"),
        ("doses.csv.USUBJID", "join key"),
        ("ADSL.USUBJID", "join key"),
        ("doses.csv.GIVEN", "filter"),
    }


def test_a_filter_reaches_the_values_that_merged_records_give(folder):
    lineage = lineage_of(folder)
    assert ("DM.AGE", "filter") in sources(lineage, "ADSL", RECORDS)
    reached = lineage.dependants([Node("subjects.csv", "YEARS", raw=True)])
    assert reached[0] == Node("DM", "AGE")
    assert {Node("ADSL", RECORDS), Node("ADSL", "OLDFL")} <= set(reached)
    assert Node("ADSL", "TOTAL") not in reached
    assert lineage.dependants([Node("ADSL", "AGE")]) == [Node("ADSL", "OLDFL")]


def test_made_from_follows_values_to_the_edge_of_the_dataset(folder):
    lineage = lineage_of(folder)
    assert lineage.made_from(Node("ADSL", "OLDFL")) == [Node("ADSL", "AGE"), Node("DM", "AGE")]
    assert lineage.made_from(Node("ADSL", "FIRST")) == [Node("doses.csv", "DOSE", raw=True)]


def test_a_copy_with_another_label_or_type_is_pointed_out(folder):
    assert lineage_of(folder).mismatches == []
    edit(folder / "adsl.yaml", "type: int, label: Age", "type: float, label: Years")
    pair = Node("ADSL", "AGE"), Node("DM", "AGE")
    assert lineage_of(folder).mismatches == [
        Mismatch(*pair, "label", "Years", "Age"),
        Mismatch(*pair, "type", "float", "int"),
    ]


def test_our_study_leads_from_a_raw_field_to_an_analysis_variable():
    lineage = lineage_of(STUDY)
    reached = list(map(str, lineage.dependants([Node("vitals.csv", "SYS", raw=True)])))
    steps = [reached.index(name) for name in ("VS.EXACT", "ADVS.AVAL", "ADVS.CHG")]
    assert steps == sorted(steps)
    for node, links in lineage.sources.items():
        for source, role in links:
            assert (node, role) in lineage.uses[source]
