"""What a tag's name says: which study of a repository it is for, and which of its models."""

import posixpath
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from yamaa_docs.spec.project import MODELS, PLAIN_FOLDERS
from yamaa_docs.spec.yamlfile import mapping_in


class Naming(NamedTuple):
    """The names that only this study has, and those that only the repository's others have."""

    own: frozenset[str]
    others: frozenset[str]
    is_alone: bool

    def names_it(self, tag: str) -> bool | None:
        """None if it names no study. The longer name wins, as AB-1-EXT does over AB-1."""
        own, other = (_longest(tag, names) for names in (self.own, self.others))
        return own >= other if own or other else None


def naming_of(project: str, names: dict[str, set[str]]) -> Naming:
    """`names` has those of every study, by its project file."""
    own = names.get(project, set())
    others = {name for path, theirs in names.items() if path != project for name in theirs}
    return Naming(frozenset(own - others), frozenset(others - own), names.keys() <= {project})


def names_of(project: str, fields: dict[str, Any], settings: dict[str, Any]) -> set[str]:
    study = mapping_in(fields.get("study"))
    given = [*map(study.get, ("id", "name", "protocol_name")), settings.get("name")]
    given += posixpath.dirname(project).split("/")
    names = {" ".join(_words(str(name))) for name in given if name}
    return names - {"", *MODELS, *PLAIN_FOLDERS}


def models_named(tag: str, present: Iterable[str]) -> set[str]:
    """Send is also a verb, so it is a model only for a study that has that one."""
    named = {MODELS[word] for word in _words(tag) if word in MODELS}
    return named - ({"SEND"} - set(present))


def is_next_in_series(tag: str, earlier: Iterable[str]) -> bool:
    """A plain version number, or one after the same words as an earlier release's."""
    stems = {"", "v", *(_stem(name) for name in earlier)}
    return _stem(tag) in stems


def _stem(tag: str) -> str:
    return re.split(r"\d", tag.lower(), maxsplit=1)[0]


def _words(text: str) -> list[str]:
    """A version number stays whole, so that v1.2 does not name a study called 2."""
    return re.findall(r"[^\W\d_]+|\d+(?:\.\d+)*", text.lower())


def _longest(tag: str, names: Iterable[str]) -> int:
    spaced = f" {' '.join(_words(tag))} "
    return max((len(name) for name in names if f" {name} " in spaced), default=0)
