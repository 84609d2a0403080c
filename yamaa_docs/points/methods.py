"""An author's method that contradicts the rule beside it.

A method is free text, so only its plain statements count, and none that hedges or digresses.
"""

import re
from collections.abc import Iterator

from yamaa_docs.points.point import Finding, Point
from yamaa_docs.prose.phrase import Exact, Name, Words, all_of, say, value
from yamaa_docs.prose.voice import Prose
from yamaa_docs.simplify import knowledge as k
from yamaa_docs.simplify import terms as t
from yamaa_docs.simplify.terms import Term
from yamaa_docs.spec.model import Column

IS_RULE_RIGHT = "Is the rule right?"

_EMPTY = r"(missing|blank|null|empty)"
_SAYS_MISSING = re.compile(
    rf"\b(remains|stays|always|left) {_EMPTY}\b|^(set to )?{_EMPTY}\W*$"
    r"|^not (derivable|derived|populated)\b(?! from| by| but)",
    re.IGNORECASE,
)
_CONDITION = re.compile(
    r"\b(if|when|where|unless|otherwise|else|except|for|with|without|only|on|an?|that|which"
    r"|missing \w+)\b",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    r"\b(no|not(?! missing| null)|never|nor|regardless|irrespective|rather|instead|unlike|like|see"
    r"|same|such|e\.g|example|format|cf|also|kept|retained|used|uses|ignor\w+|independent\w*"
    r"|equivalent|consistent|formerly|previous\w*)\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.;]\s+")
_QUOTED = re.compile(r"""(?<![\w'"])(?:"([^"]+)"|'([^']+)'|“([^”]+)”)(?![\w'"])""")
_LIMIT = re.compile(r"(?<![-=])(?:[<>]=?|[≤≥]) ?(\d+(?:\.\d+)?)(?![\w%/:-]|[.,]\d)")
_NAME = re.compile(r"(?<![\w.])(?:([A-Z][A-Z0-9_]*)\.)?([A-Z][A-Z0-9_]{2,})\b(?!\.\w)")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


def method_of(column: Column | None) -> str:
    method = column.submission.get("method", {}) if column else {}
    return " ".join(str(method.get("description", "")).split())


def contradicting_methods(prose: Prose) -> Iterator[Finding]:
    for column in prose.dataset.output_columns:
        if not (method := method_of(column)):
            continue
        name = column.name
        if _is_always_missing(prose.term(name), prose):
            continue
        if _SAYS_MISSING.search(method) and not _CONDITION.search(method):
            if not _needs_another_dataset(prose.term(name), prose):
                words = "The author's method says that it is missing, but the rule fills it."
                yield Point("method-missing", (name,), None, say(f"{words} {IS_RULE_RIGHT}"))
        elif lacking := tuple(dict.fromkeys(_lacking(name, method, prose))):
            named = say("The author's method names ", all_of(lacking), ", which the rule lacks. ")
            yield Point("method-names", (name,), lacking, say(named, IS_RULE_RIGHT))


def _needed(rule: Term, prose: Prose) -> list[Term]:
    found = list(k.needs(rule))
    for term in found:
        if isinstance(term, t.Var) and term.name in prose.dataset.columns:
            found += k.needs(prose.term(term.name)).difference(found)
    return found


def _is_always_missing(rule: Term, prose: Prose) -> bool:
    return t.MISSING in _needed(rule, prose)


def _needs_another_dataset(rule: Term, prose: Prose) -> bool:
    """That dataset's spec may well leave the value missing."""
    values = (one.value if isinstance(one, t.Picked) else one for one in _needed(rule, prose))
    inputs = (prose.dataset.inputs.get(v.record.source) for v in values if isinstance(v, t.Field))
    return any(given and "schema" in given.fields for given in inputs)


def _lacking(name: str, method: str, prose: Prose) -> Iterator[Words]:
    sentences = _SENTENCE_END.split(method)
    plain = " ".join(sentence for sentence in sentences if not _ASIDE.search(sentence))
    # Later sentences are often about other variables.
    opening = "" if _ASIDE.search(sentences[0]) else _QUOTED.sub("", sentences[0])
    quoted = ["".join(groups) for groups in _QUOTED.findall(plain)]
    limits, named = _LIMIT.findall(plain), _NAME.findall(opening)
    if not (quoted or limits or named):
        return
    rule, dataset = _Contents(name, prose), prose.dataset
    if rule.is_opaque:
        return
    for source, field in named:
        is_variable = not source and field in dataset.columns and not rule.is_copy
        is_known = field in rule.names or rule.has_text(field)
        if (is_variable or source in dataset.inputs) and not is_known:
            yield Name(f"{source}.{field}".lstrip("."))
    if not rule.is_copy:
        yield from (value(text) for text in quoted if rule.texts and not rule.has_text(text))
        yield from (Exact(n) for n in limits if rule.numbers and not rule.has_limit(float(n)))


class _Contents:
    """The names and values in a rule, in all that it is derived from, and in the filters."""

    def __init__(self, name: str, prose: Prose) -> None:
        reading, dataset = prose.habits.simplified.searching, prose.dataset
        self.names, parts = {name}, set[Term]()
        self.is_copy = isinstance(prose.term(name), t.Field | t.Picked)
        pending: list[Term] = [t.Var(name, None)]
        for template in reading.templates:
            test = template.filter if template else dataset.fields.get("filter")
            pending += (reading.supply(template), reading.term(test, reading.at(template)))
        while pending:
            if (term := pending.pop()) in parts:
                continue
            parts.add(term)
            pending += term.children
            if isinstance(term, t.Var) and term.name in dataset.columns:
                pending += (reading.rule(term.name, template) for template in reading.templates)
        self.names |= {one.name for one in parts if isinstance(one, t.Var | t.Field)}
        # What a record is needs no rule to mention it, and a copy is as good as its source.
        self.names |= {
            *dataset.keys,
            *(n for n in dataset.output["columns"] if prose.term(n) in parts),
        }
        self.is_opaque = any(
            isinstance(one, t.Unworded) or (isinstance(one, t.Op) and one.name == "function")
            for one in parts
        )
        values = [given for one in parts for given in _values_in(one)]
        self.texts = {given.lower() for given in values if isinstance(given, str)}
        self.numbers = {float(given) for given in values if isinstance(given, int | float)}

    def has_text(self, text: str) -> bool:
        wanted = text.strip(" .,").lower()
        is_number = _NUMBER.fullmatch(wanted) and float(wanted) in self.numbers
        return bool(is_number) or text in self.names or any(wanted in own for own in self.texts)

    def has_limit(self, limit: float) -> bool:
        """For whole numbers, > 64 says the same as >= 65."""
        in_labels = (float(n) for text in self.texts for n in _NUMBER.findall(text))
        return not {limit - 1, limit, limit + 1}.isdisjoint({*self.numbers, *in_labels})


def _values_in(term: Term) -> list[object]:
    match term:
        case t.Const(given) | t.Moment(_, given):
            return [given]
        case t.Recode(_, table):
            return [old for old, _ in table]
        case t.Op("imputation_flag"):
            return list("DMYHS")
        case t.Op("baseline_flag"):
            return ["Y"]
        case t.Op():
            return list(term.fields.values())
    return []
