"""Calls of a project's own functions."""

from yamaa_docs.prose.phrase import Exact, all_of, one_of, say
from yamaa_docs.prose.wording import Hold, Said, Wording
from yamaa_docs.simplify.knowledge import is_never_missing
from yamaa_docs.spec.fields import Fields


def function(op: Fields, w: Wording) -> Said:
    op.covered("returns")
    defined, given = w.dataset.functions[op["called"]], dict(op["args"])
    arguments, strict = [], []
    for parameter in defined["params"]:
        name = parameter["name"]
        default = say(w.value(parameter.get("default")), " (its default)")
        arguments.append(say(name, " = ", w.operand(given[name]) if name in given else default))
        is_there = is_never_missing(given[name]) if name in given else True
        if not (parameter.get("accepts_missing") or is_there):
            strict.append(name)
    code = (
        say(Exact(call), f" in {host.title()}") for host, call in defined["implementations"].items()
    )
    call = say(
        "the project's routine ",
        Exact(op["called"]),
        say(", with ", all_of(arguments)) * bool(arguments),
    )
    return Said(say("the result of ", call), Hold.OPEN).noting(
        say("Its author describes it as: ", " ".join(defined["description"].split())),
        say("Missing, without calling it, if ", one_of(strict), " is missing") if strict else None,
        say("Its code is ", all_of(code)),
        None
        if "code" in defined
        else "That code is not in the repository, so no approval covers it",
    )
