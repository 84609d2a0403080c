"""The Sources table says the same as lineage, and knows ODM items however they are read."""

import os
from pathlib import Path

import pytest

from tests.helpers import STUDY
from tests.prose.cases import Case
from yamaa_docs.book.gathering import gather
from yamaa_docs.book.source_table import sources_of, study_lineage
from yamaa_docs.options import Options
from yamaa_docs.spec.analysis.names import ORDER, RECORDS
from yamaa_docs.spec.lineage import Node
from yamaa_docs.spec.load import load
from yamaa_docs.support.cache import Cache

# FURTHER_STUDIES may name a folder of other people's studies.
FOLDERS = [STUDY, *map(Path, filter(None, [os.environ.get("FURTHER_STUDIES")]))]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_the_table_and_lineage_agree_in_both_directions(folder):
    folder = folder.resolve()
    for book in gather(Options(root=folder, sources=(str(folder),), cache=False))[0]:
        lineage = study_lineage(book.loaded)
        table = sources_of(lineage)
        forwards = {(row.node, end) for row in table for ends in row[2:] for end in ends}
        backwards = {
            (source, end)
            for domain, dataset in lineage.datasets.items()
            for end in (Node(domain, name) for name in (*dataset.output["columns"], RECORDS, ORDER))
            for sources in lineage.whole(end, lineage.sources)
            for source in sources
            if source.raw or source in lineage.read_through
        }
        assert forwards == backwards and len(forwards) > 100


def test_an_item_counts_whether_it_is_named_or_picked_by_a_filter(tmp_path):
    spec = """
        columns:
          - {name: STEP, type: str, derivation: AGE.Value}
          - {name: A, type: str, derivation: STEP}
          - {name: B, type: str, derivation: {aggregate: {expr: MAX(OD.Value), filter: "OD.ItemOID IN ('I.B1', 'I.B2')"}}}
          - {name: C, type: str, derivation: {aggregate: {expr: MAX(OD.Value), filter: "OD.ItemOID = 'I.B2' OR OD.S = 'a'"}}}
        intermediates: [{id: AGE, dataset: OD, key: [S], filter: OD.ItemOID = 'I.AGE'}]
        output: {columns: [ID, S, A, B, C, X]}
    """
    entry = Case("", data="S", inputs={"OD": "S*,ItemOID,Value"}, spec=spec, rule="A").write(
        tmp_path
    )
    rows = sources_of(study_lineage([load(entry, Cache(None))]))
    found = {
        row.node.within: [[node.name for node in nodes] for nodes in (row.valued, row.further)]
        for row in rows
        if row.node.dataset == "OD.csv" and row.valued
    }
    assert found == {
        "item I.AGE": [["A"], ["X"]],
        "item I.B1": [["B"], []],
        "item I.B2": [["B", "C"], []],
        "Value": [["C"], []],
    }
