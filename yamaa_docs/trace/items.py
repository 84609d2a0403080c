"""ODM reads as plain searches, since the engine numbers the records of no input that has one."""

from typing import Any

from yamaa_docs.simplify.searching import ODM_LEVELS, ODM_OCCURRENCE
from yamaa_docs.spec.analysis.scopes import Scope
from yamaa_docs.spec.model import Data
from yamaa_docs.spec.parser import reference, tokens


def all_true(*tests: str | None) -> str:
    return " AND ".join(f"({test})" for test in tests if test)


def item_test(fields: Data, source: str) -> str:
    """True of the records that an ODM read asks for, whatever its scope."""
    item = reference(fields["item"])
    lists = {"ItemOID": [item.name]}
    lists |= {level: fields[name] for name, level in ODM_LEVELS.items() if name in fields}
    tests = (f"{source}.{n} IN ({', '.join(map(_text, given))})" for n, given in lists.items())
    words, own = tokens(fields.get("filter", "")), f"{item.dataset}."
    own_test = (f"{source}.{w.removeprefix(own)}" if w.startswith(own) else w for w in words)
    return all_true(*tests, " ".join(own_test))


def shared_fields(scope: Scope) -> list[str]:
    """Those on which an ODM read's records agree with the current one."""
    grouped = {reference(name).name for name in scope.group_by}
    return sorted(ODM_OCCURRENCE & grouped if grouped else ODM_OCCURRENCE)


def item_lookup(fields: Data, scope: Scope, twin: str) -> Data:
    """`twin` is a second input on the same file."""
    driver, shared = scope.driver, shared_fields(scope)
    same = (
        f"{twin}.{n} = {driver}.{n} OR ({twin}.{n} IS NULL AND {driver}.{n} IS NULL)"
        for n in shared
    )
    key: dict[str, Any] = {"ItemOID": _text(reference(fields["item"]).name)}
    key |= {"SubjectKey": f"{driver}.SubjectKey"} if "SubjectKey" in shared else {}
    return {"dataset": twin, "key": key, "filter": all_true(item_test(fields, twin), *same)}


def _text(given: str) -> str:
    return "'" + given.replace("'", "''") + "'"
