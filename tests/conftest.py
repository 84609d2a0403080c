"""The processes that tests start run this checkout, as the tests do, whatever is installed."""

import os

from tests.helpers import ROOT

os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.getenv("PYTHONPATH")]))
