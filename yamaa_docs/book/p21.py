"""The sheets of a Pinnacle 21 specification, in its Define-XML 2.1 layout.

Readers such as metacore find sheets and columns by pattern, so nothing may be added to them.
"""

import re
from pathlib import PurePosixPath
from typing import Any

from yamaa_docs.book.codelists import term_text, terminology
from yamaa_docs.book.sheet import WHOLE, Column, Role, Sheet
from yamaa_docs.book.value_level import ValueLevel
from yamaa_docs.prose.glossary import glossary
from yamaa_docs.prose.origins import (
    ASSIGNED,
    COLLECTED,
    PREDECESSOR,
    inferred_origins,
    one_origin,
)
from yamaa_docs.prose.phrase import plain, printable
from yamaa_docs.prose.voice import Prose
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.knowledge import results_of
from yamaa_docs.spec.lineage import Lineage, Node
from yamaa_docs.spec.model import DATA_TYPES, Data, Dataset, Template
from yamaa_docs.spec.model import Column as Variable
from yamaa_docs.spec.project import Project

_HEADERS = {
    "Define": "Attribute, Value",
    "Datasets": "Dataset, Label, Class, SubClass, Structure, Key Variables, Standard, Has No Data, "
    "Repeating, Reference Data, Comment, Developer Notes",
    "Variables": "Order, Dataset, Variable, Label, Data Type, Length, Significant Digits, Format, "
    "Mandatory, Assigned Value, Codelist, Common, Origin, Source, Pages, Method, Predecessor, "
    "Role, Has No Data, Comment, Developer Notes",
    "ValueLevel": "Order, Dataset, Variable, Where Clause, Label, Data Type, Length, Significant "
    "Digits, Format, Mandatory, Assigned Value, Codelist, Origin, Source, Pages, Method, "
    "Predecessor, Comment, Developer Notes",
    "Codelists": "ID, Name, NCI Codelist Code, Data Type, Terminology, Comment, Order, Term, NCI "
    "Term Code, Decoded Value",
    "Dictionaries": "ID, Name, Data Type, Dictionary, Version",
    "Methods": "ID, Name, Type, Description, Expression Context, Expression Code, Document, Pages",
    "Comments": "ID, Description, Document, Pages",
    "Documents": "ID, Title, Href",
}
_ADAM_HEADERS = {
    "Analysis Displays": "ID, Title, Document, Pages",
    "Analysis Results": "Display, ID, Description, Variables, Reason, Purpose, Selection Criteria, "
    "Join Comment, Documentation, Documentation Refs, Programming Context, Programming Code, "
    "Programming Document, Pages",
}
_FROZEN = {"Variables": 3, "ValueLevel": 3}
_STANDARD_NAMES = {"SDTM": "SDTM-IG", "SEND": "SEND-IG", "ADaM": "ADaM-IG"}
_SAS_FORMATS = {"date": "DATE9.", "datetime": "DATETIME20."}
_YES_NO = {True: "Yes", False: "No", None: ""}
_INHERITED = (
    "data_type",
    "length",
    "significant_digits",
    "display_format",
    "codelist",
    "core",
    "mandatory",
    "origins",
    "method",
)
# Below Excel's 32,767 characters, with room for the pointer to the next part.
LONGEST_TEXT = 30_000


def p21_sheets(
    model: str, datasets: list[Prose], project: Project | None, lineage: Lineage
) -> list[Sheet]:
    specification = _Specification(model, project, _dataset_names(lineage.feeds))
    for prose in datasets:
        specification.add_dataset(prose)
    return specification.finished()


def _empty_sheet(name: str, headers: list[str]) -> Sheet:
    roles = dict.fromkeys(headers[: _FROZEN.get(name, 1)], Role.KEY)
    roles |= dict.fromkeys(("Description", "Developer Notes", "Value"), Role.TEXT)
    return Sheet(name, "", [Column(h, h, roles.get(h, Role.VALUE)) for h in headers])


class _Specification:
    def __init__(
        self, model: str, project: Project | None, inputs: dict[tuple[str, str], str]
    ) -> None:
        self.model, self.inputs = model, inputs
        self.project = project
        self.section = project.section(model) if project else {}
        self.codelists: dict[str, Data] = {}
        self.documents = project.documents(model) if project else {}
        layout = _HEADERS | (_ADAM_HEADERS if model == "ADaM" else {})
        self.sheets = {name: _empty_sheet(name, text.split(", ")) for name, text in layout.items()}

    def add(self, name: str, cells: dict[str, Any]) -> None:
        """The layout fixes the headers, so they serve as the columns' IDs."""
        self.sheets[name].add(WHOLE, **{k: str(v) for k, v in cells.items() if v is not None})

    def finished(self) -> list[Sheet]:
        study = self.project.study if self.project else {}
        about = {
            "StudyName": study.get("name") or (self.project and self.project.settings.name) or None,
            "StudyDescription": study.get("description"),
            "ProtocolName": study.get("protocol_name"),
            "StandardName": _STANDARD_NAMES[self.model],
            "StandardVersion": self.standard(None).get("version"),
            "Language": self.section.get("xml_lang", "en"),
        }
        for attribute, text in about.items():
            self.add("Define", {"Attribute": attribute, "Value": text})
        for codelist in self.codelists.values():
            self.add_codelist(codelist)
        for name, document in self.documents.items():
            self.add(
                "Documents", {"ID": name, "Title": document["title"], "Href": document["link"]}
            )
        return list(self.sheets.values())

    def standard(self, name: str | None) -> Data:
        return next((s for s in self.section.get("standards", []) if name in (None, s["name"])), {})

    def add_dataset(self, prose: Prose) -> None:
        dataset = prose.dataset
        given, standard = dataset.submission, self.standard(dataset.submission.get("standard"))
        self.codelists |= dataset.codelists
        named = ((name, self.inputs[dataset.domain, name]) for name in dataset.inputs)
        aliases = {name: real for name, real in named if name != real}
        self.add(
            "Datasets",
            {
                "Dataset": dataset.domain,
                **{
                    title: given.get(title.lower())
                    for title in ("Label", "Class", "SubClass", "Structure")
                },
                "Key Variables": ", ".join(dataset.keys),
                "Standard": f"{standard['name']} {standard['version']}" if standard else None,
                "Has No Data": _YES_NO[given.get("has_no_data")],
                "Repeating": _YES_NO[given.get("repeating")],
                "Reference Data": _YES_NO[given.get("reference_data")],
                "Comment": self.comment(
                    dataset.domain, given.get("comment"), plain(glossary(prose, aliases))
                ),
            },
        )
        level = ValueLevel(prose)
        for order, column in enumerate(dataset.output_columns, 1):
            self.add_variable(order, column, level)

    def add_variable(self, order: int, column: Variable, level: ValueLevel) -> None:
        prose, given = level.prose, column.submission
        identity = f"{prose.dataset.domain}.{column.name}"
        cells = self.item(identity, column, given, prose, None)
        self.add("Variables", cells | {"Order": order, "Role": given.get("role")})
        for position, entry in enumerate(level.entries(column.name), 1):
            own = {field: given[field] for field in _INHERITED if field in given}
            if entry.position is None:
                # The author's method is about every parameter, and this entry has its own rule.
                own.pop("method", None)
            else:
                own |= given["value_level"][entry.position]
            cells = self.item(f"{identity}.{entry.id}", column, own, prose, entry.among)
            self.add("ValueLevel", cells | {"Order": position, "Where Clause": _where(entry.where)})

    def item(
        self,
        identity: str,
        column: Variable,
        given: Data,
        prose: Prose,
        among: tuple[Template, ...] | None,
    ) -> dict[str, Any]:
        """The cells that a variable and a value-level entry have in common.

        metacore takes a derivation from the Method, the Predecessor, or an Assigned row's Comment.
        """
        dataset, term = prose.dataset, prose.term(column.name, among)
        inferred = [] if given.get("origins") else inferred_origins(column.name, prose)
        origin, *further = given.get("origins") or [self.accepted(inferred, term, dataset.domain)]
        kind, generated = origin.get("type"), plain(prose.rule(column.name, among, True).words)
        assigned = ""
        if isinstance(term, t.Const) and term.value is not None:
            generated = f"Set to {generated}"
            assigned = term_text(term.value) if kind in (None, ASSIGNED) else ""
        predecessor = origin.get("description") if kind == PREDECESSOR else ""
        is_copy = isinstance(term, t.Const) or _is_copy(term)
        is_comment = bool(assigned) or (kind == ASSIGNED and is_copy)
        has_method = "method" in given or not (is_copy and (predecessor or kind == ASSIGNED))
        notes = [
            f"Origin {', '.join(inferred)} (inferred)." if inferred else "",
            *(f"Also origin {o['type']} {o.get('source', '')}".strip() + "." for o in further),
            origin.get("description", "") if kind != PREDECESSOR else "",
            generated if "method" in given or not has_method else "",
        ]
        is_sponsors = self.model == "ADaM" and kind not in (None, PREDECESSOR)
        return _representation(column, given, dataset) | {
            "Dataset": dataset.domain,
            "Variable": column.name,
            "Label": given.get("label", column.label),
            "Mandatory": _YES_NO[_mandatory(column, given, dataset)],
            "Assigned Value": assigned,
            "Codelist": given.get("codelist"),
            "Origin": kind,
            "Source": "Sponsor" if is_sponsors else origin.get("source"),
            "Pages": self.citation(origin, "annotated_crf")["Pages"],
            "Method": self.method(identity, given.get("method"), generated) if has_method else "",
            "Predecessor": predecessor,
            "Comment": self.comment(identity, given.get("comment"), generated * is_comment),
            "Developer Notes": self.fitted(f"{identity}.NOTES", "\n".join(filter(None, notes))),
        }

    def accepted(self, inferred: list[str], term: t.Term, domain: str) -> Data:
        """The inferred origin, if the settings accept those. Who collected a value is not known."""
        kind = one_origin(inferred)
        if not (kind and self.project and self.project.settings.origins == "inferred"):
            return {}
        if kind != PREDECESSOR:
            return {"type": kind} | ({} if kind == COLLECTED else {"source": "Sponsor"})
        names = (
            f"{self.inputs.get((domain, f.record.source), f.record.source)}.{f.name}"
            for f in _copied_fields(term)
        )
        return {"type": kind, "description": ", ".join(dict.fromkeys(names))}

    def method(self, identity: str, authored: Any, generated: str) -> str:
        given: Data = {"description": authored} if isinstance(authored, str) else authored or {}
        code = given.get("expression", {})
        self.add(
            "Methods",
            self.citation(given)
            | {
                "ID": f"MT.{identity}",
                "Name": given.get("name", f"Algorithm to derive {identity}"),
                "Type": given.get("type", "Computation"),
                "Description": self.fitted(
                    f"{identity}.METHOD", given.get("description", generated)
                ),
                "Expression Context": code.get("context"),
                "Expression Code": self.fitted(f"{identity}.CODE", code.get("code", "")),
            },
        )
        return f"MT.{identity}"

    def comment(self, identity: str, authored: Any, generated: str) -> str:
        given = {"text": authored} if isinstance(authored, str) else authored or {}
        text = "\n".join(filter(None, [given.get("text", "").strip(), generated]))
        if not text:
            return ""
        description = self.fitted(f"{identity}.MORE", text)
        self.add(
            "Comments", self.citation(given) | {"ID": f"COM.{identity}", "Description": description}
        )
        return f"COM.{identity}"

    def fitted(self, identity: str, text: str) -> str:
        """Text that fits a cell. The rest goes into further comments, which it points to."""
        text = printable(text)
        parts = [text[start : start + LONGEST_TEXT] for start in range(0, len(text), LONGEST_TEXT)]
        for number in range(1, len(parts)):
            parts[number - 1] += f"\n(Continued in comment COM.{identity}.{number}.)"
        for number, part in enumerate(parts[1:], 1):
            self.add("Comments", {"ID": f"COM.{identity}.{number}", "Description": part})
        return parts[0].strip() if parts else ""

    def citation(self, holder: Data, kind: str | None = None) -> dict[str, Any]:
        """The layout has room for one document: the first that the project defines, of a kind."""
        known = [name for name, one in self.documents.items() if kind in (None, one["kind"])]
        cited = ({"document": d} if isinstance(d, str) else d for d in holder.get("documents", []))
        first: Data = next((d for d in cited if d["document"] in known), {})
        return {"Document": first.get("document"), "Pages": first.get("pages", {}).get("refs")}

    def add_codelist(self, codelist: Data) -> None:
        shared = {
            "ID": codelist["id"],
            "Name": codelist["name"],
            "Data Type": codelist["data_type"],
        }
        if external := codelist.get("external"):
            self.add(
                "Dictionaries",
                shared | {"Dictionary": external["dictionary"], "Version": external["version"]},
            )
        shared |= {"NCI Codelist Code": codelist.get("alias"), "Terminology": terminology(codelist)}
        for order, item in enumerate(codelist.get("items", []), 1):
            term = {"Term": term_text(item["value"]), "NCI Term Code": item.get("alias")}
            self.add(
                "Codelists", shared | term | {"Order": order, "Decoded Value": item.get("decode")}
            )


def _representation(column: Variable, given: Data, dataset: Dataset) -> dict[str, Any]:
    """With the defaults that the engine applies when it writes define.xml."""
    is_sas_date = dataset.model == "ADaM" and column.type in _SAS_FORMATS
    data_type = given.get(
        "data_type", "integer" if is_sas_date else DATA_TYPES.get(column.type, column.type)
    )
    is_sas_date = is_sas_date and data_type == "integer"
    length = given.get("length", 8 if is_sas_date else column.length)
    return {
        "Data Type": data_type,
        "Length": length if data_type in DATA_TYPES.values() else None,
        "Significant Digits": given.get("significant_digits") if data_type == "float" else None,
        "Format": given.get("display_format", _SAS_FORMATS[column.type] if is_sas_date else None),
    }


def _mandatory(column: Variable, given: Data, dataset: Dataset) -> bool | None:
    if column.name in dataset.keys or "mandatory" in given:
        return bool(given.get("mandatory", True))
    return given["core"] == "Req" if "core" in given and dataset.model != "ADaM" else None


def _is_copy(term: t.Term) -> bool:
    value = term.value if isinstance(term, t.Picked) and term.absent is t.MISSING else term
    return isinstance(value, t.Field)


def _copied_fields(term: t.Term) -> list[t.Field]:
    parts = (term.term,) if isinstance(term, t.Convert) else results_of(term) or ()
    return [term] if isinstance(term, t.Field) else [f for p in parts for f in _copied_fields(p)]


def _dataset_names(feeds: dict[tuple[str, str], Node]) -> dict[tuple[str, str], str]:
    """The dataset that each input is: its maker, or else its file's name if that can be one's."""
    stems = {
        key: feed.dataset if not feed.raw else PurePosixPath(feed.dataset).stem.upper()
        for key, feed in feeds.items()
    }
    return {
        key: stem if not feeds[key].raw or re.fullmatch(r"[A-Z]\w{1,7}", stem) else key[1]
        for key, stem in stems.items()
    }


def _quoted(value: str) -> str:
    is_plain = value and not re.search(r"""[,()"']|^\s|\s$|\b(and|or)\b""", value, re.IGNORECASE)
    return value if is_plain else '"{}"'.format(value.replace('"', '""'))


def _where(where: Data) -> str:
    tests = []
    for name, test in where.items():
        values = list(map(_quoted, test["values"]))
        comparator = test.get("comparator", "EQ" if len(values) == 1 else "IN")
        listed = values[0] if comparator in ("EQ", "NE") else f"({', '.join(values)})"
        tests.append(f"{name} {comparator} {listed}")
    return " and ".join(tests)
