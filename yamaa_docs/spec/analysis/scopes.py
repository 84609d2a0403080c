"""When a rule runs, and on which record."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from yamaa_docs.spec.model import Data, Template


class Stage(Enum):
    # Without templates: keys are derived on each base record, and the rest on the record that
    # the base records with those keys make together.
    KEY = auto()
    MERGED = auto()
    # Inside a template. One with no filter has only the second.
    BEFORE_FILTER = auto()
    AFTER_FILTER = auto()
    # Once the dataset has all its records.
    LAST = auto()


@dataclass(frozen=True)
class Scope:
    """`driver` supplies the current record. Under a `lookup`, bare names are fields of the record
    being looked at.
    """

    driver: str
    group_by: tuple[str, ...] = ()
    stage: Stage = Stage.LAST
    lookup: str | None = None

    @property
    def in_template(self) -> bool:
        """Joins then match the driver's fields, and windows see that template's records alone."""
        return self.stage in (Stage.BEFORE_FILTER, Stage.AFTER_FILTER)


class Placed(NamedTuple):
    """A derivation, and the templates whose records take it in the same way."""

    derivation: Data
    scope: Scope
    templates: tuple[Template, ...]


def scope_in(template: Template, stage: Stage = Stage.BEFORE_FILTER) -> Scope:
    return Scope(template.driver, tuple(template.group_by), stage)
