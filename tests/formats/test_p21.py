"""The Pinnacle 21 workbook: its layout, its IDs, and its agreement with the engine's define.xml."""

import json
import re
from xml.etree import ElementTree

import openpyxl
import pytest
import yamaa

from tests.helpers import BENCHMARKS, ROOT, SPEC, STUDY, copy, run, write
from yamaa_docs.spec.yamlfile import read_yaml

LAYOUT = {
    "Define": "Attribute|Value",
    "Datasets": "Dataset|Label|Class|SubClass|Structure|Key Variables|Standard|Has No Data|Repeating|Reference Data|Comment|Developer Notes",
    "Variables": "Order|Dataset|Variable|Label|Data Type|Length|Significant Digits|Format|Mandatory|Assigned Value|Codelist|Common|Origin|Source|Pages|Method|Predecessor|Role|Has No Data|Comment|Developer Notes",
    "ValueLevel": "Order|Dataset|Variable|Where Clause|Label|Data Type|Length|Significant Digits|Format|Mandatory|Assigned Value|Codelist|Origin|Source|Pages|Method|Predecessor|Comment|Developer Notes",
    "Codelists": "ID|Name|NCI Codelist Code|Data Type|Terminology|Comment|Order|Term|NCI Term Code|Decoded Value",
    "Dictionaries": "ID|Name|Data Type|Dictionary|Version",
    "Methods": "ID|Name|Type|Description|Expression Context|Expression Code|Document|Pages",
    "Comments": "ID|Description|Document|Pages",
    "Documents": "ID|Title|Href",
}
ADAM_ONLY = {
    "Analysis Displays": "ID|Title|Document|Pages",
    "Analysis Results": "Display|ID|Description|Variables|Reason|Purpose|Selection Criteria|Join Comment|Documentation|Documentation Refs|Programming Context|Programming Code|Programming Document|Pages",
}


def tables(file):
    found = {}
    for sheet in openpyxl.load_workbook(file):
        headers, *rows = sheet.values
        found[sheet.title] = [dict(zip(headers, row, strict=True)) for row in rows]
    return found


def by(header, rows):
    keyed = {row[header]: row for row in rows}
    assert len(keyed) == len(rows)
    return keyed


def export(folder, path):
    done = run(folder, "export", path, "--format", "p21")
    assert done.exit_code == 0, done.stderr
    return sorted(folder.glob("export/*.xlsx"))


def of_spec(folder, text):
    write(folder / "spec.yaml", text)
    return tables(*export(folder, "spec.yaml"))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Our study, run by the engine and exported."""
    folder = copy(STUDY, tmp_path_factory.mktemp("p21") / "demo-01")
    copy(ROOT / "tests/data/demo-01", folder / "data/raw")
    for section in ("sdtm", "adam"):
        (folder / "data" / section).mkdir()
    project = yamaa.project(folder / "project.yaml")
    project.run().save()
    for section in ("sdtm", "adam"):
        project.submission(section, created="2026-07-01T00:00:00").save()
    export(folder, "project.yaml")
    return folder


@pytest.fixture(scope="module", params=["sdtm", "adam"])
def file(request, study):
    return study / f"export/demo-01-{request.param}-p21.xlsx"


def test_layout(file):
    book = openpyxl.load_workbook(file)
    layout = LAYOUT | (ADAM_ONLY if "adam" in file.name else {})
    assert [(s.title, "|".join(next(s.values))) for s in book] == list(layout.items())
    for sheet in book:
        assert sheet.auto_filter.ref == sheet.dimensions
        assert sheet.freeze_panes.endswith("2")
        assert {c.data_type for row in sheet.rows for c in row if c.value} == {"s"}
    standard = ("ADaM-IG", "1.3") if "adam" in file.name else ("SDTM-IG", "3.4")
    about = dict(list(book["Define"].values)[1:])
    assert list(about)[:3] == ["StudyName", "StudyDescription", "ProtocolName"]
    assert list(about.items())[3:] == [
        ("StandardName", standard[0]),
        ("StandardVersion", standard[1]),
        ("Language", "en"),
    ]


def assert_ids_resolve(book):
    known = {
        "Method": set(by("ID", book["Methods"])),
        "Comment": set(by("ID", book["Comments"])),
        "Document": set(by("ID", book["Documents"])),
        "Codelist": {row["ID"] for row in book["Codelists"] + book["Dictionaries"]},
    }
    for header, ids in known.items():
        used = {row.get(header) for rows in book.values() for row in rows} - {None}
        assert used <= ids if header == "Document" else used == ids


def test_no_id_dangles_or_goes_unused(file):
    assert_ids_resolve(tables(file))


def test_an_assigned_value_is_also_in_the_comment_where_metacore_reads_it(study):
    book = tables(study / "export/demo-01-sdtm-p21.xlsx")
    rows = [row for row in book["Variables"] if row["Variable"] == "DOMAIN"]
    assert len(rows) == 4
    for row in rows:
        assert (row["Origin"], row["Assigned Value"]) == ("Assigned", row["Dataset"])
        comment = by("ID", book["Comments"])[row["Comment"]]["Description"]
        assert comment.startswith(f'Set to "{row["Dataset"]}"')


def test_the_generated_rule_is_in_the_notes_when_the_method_is_the_authors(study):
    book = tables(study / "export/demo-01-adam-p21.xlsx")
    row = by("Variable", [r for r in book["Variables"] if r["Dataset"] == "ADSL"])["AGEGR1"]
    assert by("ID", book["Methods"])[row["Method"]]["Description"] == "Age split at 65 years."
    assert "AGE < 65" in row["Developer Notes"]


def test_a_spec_with_no_metadata_leaves_the_unknown_cells_empty(tmp_path):
    book = of_spec(tmp_path, SPEC)
    (dataset,) = book["Datasets"]
    assert {h: c for h, c in dataset.items() if c} == {
        "Dataset": "ADSL",
        "Comment": "COM.ADSL",
        "Key Variables": "USUBJID",
    }
    rows = by("Variable", book["Variables"])
    assert rows["AGE"].pop("Developer Notes") == "Origin Predecessor (inferred)."
    assert {header: cell for header, cell in rows["AGE"].items() if cell} == {
        "Order": "2",
        "Dataset": "ADSL",
        "Variable": "AGE",
        "Label": "Age",
        "Data Type": "integer",
        "Method": "MT.ADSL.AGE",
    }
    assert (rows["OLDFL"]["Origin"], rows["OLDFL"]["Method"]) == (None, "MT.ADSL.OLDFL")
    assert "AGE ≥ 65" in book["Methods"][-1]["Description"]


def test_a_generated_method_brings_its_working_variables_lookups_and_recodes(tmp_path):
    terms = ", ".join(f"K{i}: V{i}" for i in range(40))
    spec = SPEC.replace("{flag: AGE >= 65}", "{flag: \"CODE = 'V1'\"}").replace(
        "  - name: OLDFL",
        f"  - name: CODE\n    type: str\n    label: Code\n"
        f"    derivation: {{mapping: {{source: FIRST.TERM, dict: {{{terms}}}}}}}\n  - name: OLDFL",
    )
    spec = spec.replace("output:", "  AE: input/ae.csv\nbase: DM\noutput:")
    spec += (
        "intermediates:\n  - {id: FIRST, dataset: AE, key: [USUBJID], filter: \"AE.SER = 'Y'\"}\n"
    )
    book = of_spec(tmp_path, spec)
    ((*_, method), (comment,)) = (
        [row["Description"] for row in book[s]] for s in ("Methods", "Comments")
    )
    assert method.startswith(
        '"Y" if A = "V1". Otherwise missing.\nWhere:\n• A: AE.TERM of the subject'
    )
    assert '"K39" → "V39"' in method and not re.search("CODE|FIRST|Notes|run", method)
    assert "“The subject's” records are those with the same USUBJID." in comment


def test_every_example_has_its_methods_and_none_points_to_our_other_sheets(tmp_path):
    files = export(tmp_path, BENCHMARKS)
    assert len(files) >= 20
    for book in map(tables, files):
        assert_ids_resolve(book)
        for row in book["Variables"]:
            if "Derived" in (row["Origin"] or row["Developer Notes"] or "").partition("\n")[0]:
                assert row["Method"], row
        for row in book["Methods"]:
            assert not re.search("Codelists|Row construction|Lookups", row["Description"]), row


def test_a_method_too_long_for_a_cell_goes_on_in_comments(tmp_path):
    text = "".join(f"{number}\x01," for number in range(6000))
    given = json.dumps({"origins": [{"type": "Derived"}], "method": text})
    book = of_spec(tmp_path, f"{SPEC}    submission: {given}\nmodel: ADaM\n")
    _, *comments = book["Comments"]
    parts = [row["Description"] for row in book["Methods"][-1:] + comments]
    assert parts[0].endswith(f"(Continued in comment {comments[0]['ID']}.)")
    whole = "".join(part.partition("\n(Continued")[0] for part in parts)
    assert whole == text.replace("\x01", "‹U+0001›")


def derivation_for_metacore(book, row):
    if row["Method"]:
        return by("ID", book["Methods"])[row["Method"]]["Description"]
    if row["Origin"] == "Assigned" and row["Comment"]:
        return by("ID", book["Comments"])[row["Comment"]]["Description"]
    return row["Predecessor"] if row["Origin"] == "Predecessor" else None


def test_every_derivation_is_where_metacore_looks(file, tmp_path):
    for book in map(tables, [file, *export(tmp_path, BENCHMARKS / "sdtm-pp-nca-export")]):
        rows = book["Variables"] + book["ValueLevel"]
        assert [row for row in rows if not derivation_for_metacore(book, row)] == []


def test_inferred_origins_are_given_only_if_the_settings_accept_them(tmp_path):
    write(tmp_path / "adsl.yaml", SPEC.replace("DM", "SRC"))
    write(tmp_path / "project.yaml", 'yamaa: "1.0"\ntype: project\nadam: {specs: [adsl.yaml]}\n')

    def origins():
        rows = tables(*export(tmp_path, "project.yaml"))["Variables"][1:]
        return [(row["Origin"], row["Predecessor"], row["Method"]) for row in rows]

    assert origins() == [(None, None, "MT.ADSL.AGE"), (None, None, "MT.ADSL.OLDFL")]
    write(tmp_path / "yamaa-docs.yaml", "origins: inferred\n")
    assert origins() == [("Predecessor", "DM.AGE", None), ("Derived", None, "MT.ADSL.OLDFL")]
    (comment,) = tables(*export(tmp_path, "project.yaml"))["Comments"]
    assert "SRC: the input DM." in comment["Description"]


def test_derived_value_level_with_a_constant_and_an_awkward_code(tmp_path):
    spec = SPEC.replace("OLDFL]", "OLDFL, PARAMCD]").replace(
        "    derivation: {flag: AGE >= 65}\n", ""
    )
    spec += """\
  - {name: PARAMCD, type: str, label: Code}
rows:
  - {id: a, derivations: {PARAMCD: "'A AND B'", OLDFL: "'Y'"}}
  - {id: b, derivations: {PARAMCD: "'5\\"'", OLDFL: DM.OLD}}
"""
    rows = of_spec(tmp_path, spec)["ValueLevel"]
    assert [(row["Where Clause"], row["Assigned Value"]) for row in rows] == [
        ('PARAMCD EQ "A AND B"', "Y"),
        ('PARAMCD EQ "5"""', None),
    ]


def test_pages_are_those_of_the_case_report_form(tmp_path):
    study = copy(STUDY, tmp_path / "demo-01")
    cited = [
        {"document": name, "pages": {"type": "PhysicalRef", "refs": page}}
        for name, page in (("csdrg", "77"), ("acrf", "3"))
    ]
    origins = [{"type": "Collected", "source": "Investigator", "documents": cited}]
    given = {"core": "Perm", "role": "Record Qualifier", "length": 8, "origins": origins}
    column = {"name": "NOTE", "type": "str", "label": "Note", "derivation": "RAW.SITE"}
    spec = json.loads(json.dumps(read_yaml(study / "sdtm/dm.yaml")))
    spec["columns"].append(column | {"submission": given})
    spec["output"]["columns"].append("NOTE")
    write(study / "sdtm/dm.yaml", json.dumps(spec))
    rows = tables(export(tmp_path, "demo-01")[1])["Variables"]
    assert [row["Pages"] for row in rows if row["Variable"] == "NOTE"] == ["3"]


def test_every_field_agrees_with_define_xml(study, file):
    section = "adam" if "adam" in file.name else "sdtm"
    compare(tables(file), study / "data" / section / "define.xml")


def compare(book, path):
    define = Define(path)
    about = {row["Attribute"]: row["Value"] for row in book["Define"]}
    for name in ("StudyName", "StudyDescription", "ProtocolName"):
        assert about[name] == define.root.findtext(f".//{name}").strip()
    methods, comments = by("ID", book["Methods"]), by("ID", book["Comments"])
    for name in ("Datasets", "Variables", "ValueLevel", "Codelists", "Dictionaries", "Documents"):
        expected = list(getattr(define, name.lower())())
        rows = book[name]
        if name == "ValueLevel":
            declared = {(row["Variable"], row["Where Clause"]) for row in expected}
            rows = [row for row in rows if (row["Variable"], row["Where Clause"]) in declared]
        assert len(rows) == len(expected), name
        if name in ("Codelists", "Dictionaries"):
            rows, expected = (sorted(one, key=lambda r: r["ID"]) for one in (rows, expected))
        for row, theirs in zip(rows, expected, strict=True):
            ours = {header: row[header] for header in theirs}
            # Beyond define.xml, we give every computed variable a method, repeat assigned values,
            # and state the conventions in the dataset's comment.
            if "Method" in theirs:
                ours["Method"] = theirs["Method"] and _without_id(methods[row["Method"]])
            if row.get("Comment"):
                ours["Comment"] = comment = _without_id(comments[row["Comment"]])
                ruled = re.escape((row.get("Developer Notes") or "Set to").rpartition("\n")[2])
                pattern = rf"(^|\n)(The methods |Set to |{ruled}).*"
                comment["Description"] = re.sub(
                    pattern, "", comment["Description"], flags=re.DOTALL
                )
                ours["Comment"] = comment if comment["Description"] else None
            assert ours == theirs


def _without_id(row):
    cells = {header: cell for header, cell in row.items() if header != "ID"}
    if "Name" in cells:
        cells["Name"] = cells["Name"].removeprefix("Algorithm to derive ")
    return cells


class Define:
    """A define.xml as the rows that each sheet should have."""

    def __init__(self, path):
        self.root = ElementTree.parse(path).getroot()
        for element in self.root.iter():
            element.tag = element.tag.rpartition("}")[2]
            element.attrib = {name.rpartition("}")[2]: v for name, v in element.attrib.items()}
        self.by_oid = {element.get("OID"): element for element in self.root.findall(".//*[@OID]")}

    def datasets(self):
        for group in self.root.iter("ItemGroupDef"):
            keys = sorted(group.findall("*[@KeySequence]"), key=lambda r: int(r.get("KeySequence")))
            standard = self.by_oid[group.get("StandardOID")]
            yield {
                "Dataset": group.get("Name"),
                "Label": text_of(group),
                "Class": at(group, "Class", "Name"),
                "SubClass": at(group, "Class/SubClass", "Name"),
                "Structure": group.get("Structure"),
                "Key Variables": ", ".join(self.item_of(key).get("Name") for key in keys),
                "Standard": f"{standard.get('Name')} {standard.get('Version')}",
                "Has No Data": group.get("HasNoData", "No"),
                "Repeating": group.get("Repeating"),
                "Reference Data": group.get("IsReferenceData"),
                "Comment": self.comment(group),
            }

    def references(self):
        for group in self.root.iter("ItemGroupDef"):
            for ref in group.findall("ItemRef"):
                names = {"Dataset": group.get("Name"), "Variable": self.item_of(ref).get("Name")}
                yield names, ref

    def variables(self):
        for names, ref in self.references():
            own = {"Role": ref.get("Role"), "Has No Data": ref.get("HasNoData")}
            yield names | self.item(ref) | own

    def valuelevel(self):
        for names, parent in self.references():
            for ref in self.by_oid.get(
                at(self.item_of(parent), "ValueListRef", "ValueListOID"), []
            ):
                tests = self.by_oid[at(ref, "WhereClauseRef", "WhereClauseOID")]
                yield names | self.item(ref) | {"Where Clause": " and ".join(map(self.test, tests))}

    def test(self, check):
        values, comparator = ", ".join(value.text for value in check), check.get("Comparator")
        values = f"({values})" if comparator.endswith("IN") else values
        return f"{self.item_of(check).get('Name')} {comparator} {values}"

    def item_of(self, ref):
        return self.by_oid[ref.get("ItemOID")]

    def item(self, ref):
        item, method = self.item_of(ref), self.by_oid.get(ref.get("MethodOID"))
        is_copied = at(item, "Origin", "Type") == "Predecessor"
        return {
            "Order": ref.get("OrderNumber"),
            "Label": text_of(item),
            "Data Type": item.get("DataType"),
            "Length": item.get("Length"),
            "Significant Digits": item.get("SignificantDigits"),
            "Format": item.get("DisplayFormat"),
            "Mandatory": ref.get("Mandatory"),
            "Codelist": (at(item, "CodeListRef", "CodeListOID") or "").removeprefix("CL.") or None,
            "Origin": at(item, "Origin", "Type"),
            "Source": at(item, "Origin", "Source"),
            "Pages": cited(item.find("Origin"))["Pages"],
            "Predecessor": text_of(item.find("Origin")) if is_copied else None,
            "Method": None if method is None else self.method(method),
            "Comment": self.comment(item),
        }

    def method(self, method):
        return cited(method) | {
            "Name": method.get("Name"),
            "Type": method.get("Type"),
            "Description": text_of(method),
            "Expression Context": at(method, "FormalExpression", "Context"),
            "Expression Code": method.findtext("FormalExpression", "").strip() or None,
        }

    def comment(self, owner):
        found = self.by_oid.get(owner.get("CommentOID"))
        return None if found is None else cited(found) | {"Description": text_of(found)}

    def codelists(self):
        for codelist in self.root.iter("CodeList"):
            standard = self.by_oid.get(codelist.get("StandardOID"))
            for order, term in enumerate(codelist.findall("*[@CodedValue]"), 1):
                yield about_list(codelist) | {
                    "NCI Codelist Code": at(codelist, "Alias", "Name"),
                    "Terminology": None
                    if standard is None
                    else f"{standard.get('PublishingSet')} {standard.get('Version')}",
                    "Order": str(order),
                    "Term": term.get("CodedValue"),
                    "NCI Term Code": at(term, "Alias", "Name"),
                    "Decoded Value": term.findtext("Decode/TranslatedText"),
                }

    def dictionaries(self):
        for codelist in self.root.findall(".//CodeList[ExternalCodeList]"):
            fields = ("Dictionary", "Version")
            yield about_list(codelist) | {f: at(codelist, "ExternalCodeList", f) for f in fields}

    def documents(self):
        for leaf in self.root.findall(".//MetaDataVersion/leaf"):
            name = leaf.get("ID").removeprefix("LF.")
            yield {"ID": name, "Title": leaf.findtext("title"), "Href": leaf.get("href")}


def at(element, path, attribute):
    found = element.find(path)
    return None if found is None else found.get(attribute)


def text_of(element):
    return element.findtext("Description/TranslatedText", "").strip() or None


def cited(element):
    document = (at(element, "DocumentRef", "leafID") or "").removeprefix("LF.")
    return {
        "Document": document or None,
        "Pages": at(element, "DocumentRef/PDFPageRef", "PageRefs"),
    }


def about_list(codelist):
    name = codelist.get("OID").removeprefix("CL.")
    return {"ID": name, "Name": codelist.get("Name"), "Data Type": codelist.get("DataType")}
