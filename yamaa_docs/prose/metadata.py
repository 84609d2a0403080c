"""Submission metadata in words. An author's own text is passed on unchanged."""

import re
from typing import Any, NamedTuple

from yamaa_docs.prose.conventions import Convention
from yamaa_docs.prose.phrase import Exact, Name, Phrase, all_of, joined, say, stacked
from yamaa_docs.prose.wording import Wording
from yamaa_docs.spec.fields import EXEMPT, Fields, NoWordsError, as_written
from yamaa_docs.spec.model import Data
from yamaa_docs.spec.project import MODELS
from yamaa_docs.spec.subjects import Kind, Subject

_YES_NO = {True: "Yes", False: "No"}
# Unlike a condition, a negative where clause also selects a missing value.
_NEGATIVE = (" is missing or ≠ ", " is missing or not one of ")
_COMPARATORS = {None: (" = ", " is one of "), "NE": _NEGATIVE, "NOTIN": _NEGATIVE}
_COLUMN_FIELDS = ("name", "type", "label", "derivation", "verifications", "submission", "metadata")
_ROOT_FIELDS = {"domain", "keys", "input", "base", "filter", "output", "columns", "rows"}
_ROOT_FIELDS |= {"intermediates", "verifications", "submission", "metadata"}
# YAML pasted as a method would take a line for each word or two, so it runs on.
_PASTED_YAML = re.compile(r"\n +(?=(?:- )?[\w.'\"]+:\s|- \S+$)", re.MULTILINE)
_PAGES = {"PhysicalRef": "page", "NamedDestination": "at"}
_SIMPLE_VARIABLE_FIELDS = {
    "role": "Role",
    "mandatory": "Mandatory",
    "data_type": "Define data type",
    "significant_digits": "Significant digits",
    "display_format": "Display format",
    "inventory_vocabulary": "Must name a dataset of the study",
}
_SIMPLE_DATASET_FIELDS = {
    "label": "Label",
    "class": "Class",
    "subclass": "Subclass",
    "structure": "Structure",
    "domain": "Domain",
    "standard": "Standard",
    "repeating": "Repeating",
    "reference_data": "Reference data",
    "has_no_data": "Has no data",
}


class VariableMetadata(NamedTuple):
    """The parts that have a column of their own, and `other` for all the rest."""

    length: str
    core: str
    codelist: Phrase
    origins: list[str]
    method: Phrase
    comment: Phrase
    other: list[Phrase]
    where: Phrase


def variable_metadata(submission: Data, w: Wording) -> VariableMetadata:
    fields = Fields(submission)
    fields.covered("value_level", "id", "where", "label")
    if {"length", "codelist", "mandatory", "data_type"} & set(submission):
        w.rely_on(Convention.ENFORCED)
    has_class = "class" in w.dataset.submission and w.dataset.model != "ADaM"
    if has_class and submission.get("core") == "Req":
        w.rely_on(Convention.REQUIRED)
    origins = fields.parts("origins")
    codelist = fields.get("codelist")
    words = VariableMetadata(
        str(fields.get("length", "")),
        fields.get("core", ""),
        say(codelist and Name(codelist, Subject(Kind.CODELIST, codelist))),
        list(dict.fromkeys(origin["type"] for origin in origins)),
        _method(fields, w),
        comment(fields, w),
        [say(f"{title}: {text}") for title, text in _simple(fields, _SIMPLE_VARIABLE_FIELDS)]
        + [_origin(origin, len(origins) == 1, w) for origin in origins if len(origin.given) > 1],
        where_clause(submission.get("where", {}), w),
    )
    words.other.extend(map(w.unworded, fields.unread()))
    return words


def dataset_metadata(w: Wording) -> list[tuple[str, str, Phrase]]:
    """Each with its field's name and its title."""
    fields = Fields(w.dataset.submission)
    rows = [
        (name, title, say(text))
        for name, title in _SIMPLE_DATASET_FIELDS.items()
        for _, text in _simple(fields, {name: title})
    ]
    rows.append(("comment", "Comment", comment(fields, w)))
    rows.append(("annotations", "Annotations", stacked(annotations(w.dataset.fields))))
    rows += (("other_metadata", "Other metadata", w.unworded(one)) for one in fields.unread())
    return [row for row in rows if row[2]]


def unknown_fields(subject: Subject, w: Wording) -> list[Phrase]:
    """Of a variable, or else of the spec's root."""
    if subject.kind == Kind.VARIABLE:
        fields = Fields(w.dataset.columns[subject.name].fields)
        fields.covered(*_COLUMN_FIELDS)
    else:
        fields = Fields(w.dataset.fields)
        fields.covered(*EXEMPT, *_ROOT_FIELDS)
        fields.remark("model", dict.fromkeys(MODELS.values()))
    return list(map(w.unworded, fields.unread()))


def annotations(holder: Data) -> list[Phrase]:
    return [say(f"{name}: {text}") for name, text in holder.get("metadata", {}).items()]


def comment(fields: Fields, w: Wording) -> Phrase:
    part = _long_form(fields, "comment", "text")
    return joined([_authored(part.get("text", "")), _documents(part, w)], " ")


def where_clause(where: Data, w: Wording) -> Phrase:
    tests = (_where_test(name, Fields(given), len(where) > 1, w) for name, given in where.items())
    try:
        return joined(tests, " and ")
    except NoWordsError:
        return w.unworded(as_written(where))


def _where_test(name: str, test: Fields, among_others: bool, w: Wording) -> Phrase:
    values = joined(map(w.value, test["values"]), ", ")
    one, many = test.choice("comparator", _COMPARATORS)
    words = say(w.variable(name), one if len(test["values"]) == 1 else many, values)
    return w.whole(say("(", words, ")") if among_others and "comparator" in test else words, test)


def _simple(fields: Fields, titles: dict[str, str]) -> list[tuple[str, str]]:
    given = ((title, fields[name]) for name, title in titles.items() if name in fields)
    return [(title, _YES_NO[v] if isinstance(v, bool) else str(v)) for title, v in given]


def _long_form(fields: Fields, name: str, short: str) -> Fields:
    given = fields.get(name, {})
    return fields.within({short: given} if isinstance(given, str) else given)


def _authored(text: str) -> Phrase:
    """Indentation becomes no-break spaces, which no renderer drops."""
    lines = ((line, line.lstrip(" ")) for line in text.strip().splitlines())
    return stacked("\xa0" * (len(line) - len(rest)) + rest for line, rest in lines)


def _method(fields: Fields, w: Wording) -> Phrase:
    if "method" not in fields:
        return ()
    method = _long_form(fields, "method", "description")
    kind = method.remark("type", {"Computation": None, "Imputation": "imputation"}, "Computation")
    about = joined([method.get("name"), kind], ", ")
    code, text = method.part("expression"), _PASTED_YAML.sub(" ", method["description"])
    is_comment = text.strip() == _long_form(fields, "comment", "text").get("text", "").strip()
    return stacked(
        [
            say(
                "Author's method",
                say(" (", about, ")") * bool(about),
                ": ",
                "the same as the comment." if is_comment else _authored(text),
            ),
            say(f"Author's code ({code['context']}): ", Exact(code["code"].strip()))
            if code.given
            else None,
            _documents(method, w),
        ]
    )


def _origin(origin: Fields, is_only: bool, w: Wording) -> Phrase:
    """The Origin column names the type, so it is repeated only to tell several apart."""
    source = origin.get("source")
    details = [source and f"source {source}", _authored(origin.get("description", ""))]
    if is_only and set(origin.given) == {"type", "source"}:
        return say(f"Source: {source}")
    title = "Origin: " if is_only else f"Origin {origin['type']}: "
    return say(title, joined([joined(details, "; "), _documents(origin, w)], " "))


def _documents(holder: Fields, w: Wording) -> Phrase:
    cited = [_citation(holder, given, w) for given in holder.get("documents", [])]
    return say("(see ", all_of(cited), ")") if cited else ()


def _citation(holder: Fields, given: Any, w: Wording) -> Phrase:
    fields = holder.within({"document": given} if isinstance(given, str) else given)
    title = w.dataset.documents.get(fields["document"], fields["document"])
    pages = fields.part("pages")
    if not pages.given:
        return say(title)
    named = f" ({pages['title']})" if "title" in pages else None
    return say(title, ", ", joined([pages.remark("type", _PAGES), pages["refs"]], " "), named)


def metadata_lines(words: VariableMetadata) -> list[Phrase]:
    """All of a variable's metadata, one line for each part."""
    titled = {
        "Length": say(words.length),
        "Core": say(words.core),
        "Codelist": words.codelist,
        "Origin": say(", ".join(words.origins)),
        "Comment": words.comment,
    }
    lines = [say(f"{title}: ", part) for title, part in titled.items() if part]
    return [*lines, *words.other, *([words.method] if words.method else [])]
