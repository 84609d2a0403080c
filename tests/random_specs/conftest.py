import os

import pytest

from tests.random_specs.studies import random_study

# RANDOM_STUDIES=2500 makes the long run. Each study has two specs.
STUDIES = int(os.environ.get("RANDOM_STUDIES", 20))
BATCH = 20
IS_LONG_RUN = STUDIES > BATCH
FIRST_SEED = int(os.environ.get("FIRST_SEED", 0))


@pytest.fixture(params=range(FIRST_SEED, FIRST_SEED + STUDIES, BATCH))
def trials(request, tmp_path):
    """A batch of studies by seed: enough for a test to require that it has tried something."""
    seeds = range(request.param, request.param + BATCH)
    return {seed: random_study(seed, tmp_path) for seed in seeds}
