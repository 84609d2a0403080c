"""Our own bugs. One stops the dataset that met it, and nothing else."""

import traceback
from collections.abc import Callable
from pathlib import Path

from yamaa_docs.support.machine import MachineError
from yamaa_docs.support.problems import InputError, Problem, relative

_PACKAGE = Path(__file__).parents[1]


class Fault(Problem):
    """A problem that lies in yamaa-docs, and not in the file that it names."""


def contained[T](file: Path, work: Callable[[], T]) -> T | Fault:
    try:
        return work()
    except (InputError, MachineError, OSError, MemoryError):
        raise
    except Exception as error:
        # The exception's own words may quote data, and its frames name the machine's folders.
        frames = traceback.extract_tb(error.__traceback__)
        last = [frame for frame in frames if _PACKAGE in Path(frame.filename).parents][-1]
        place = f"{relative(Path(last.filename), _PACKAGE.parent)}:{last.lineno}"
        message = (
            "this is a fault in yamaa-docs, not in the spec: "
            f"{type(error).__name__} at {place}, in {last.name}. Please report it."
        )
        return Fault(str(file), None, message)
