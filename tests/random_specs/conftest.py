import os

import pytest

from tests.random_specs.studies import random_study

# RANDOM_STUDIES=2500 makes the long run. Each study has two specs.
STUDIES = int(os.environ.get("RANDOM_STUDIES", 20))
BATCH = 20
IS_LONG_RUN = STUDIES > BATCH
FIRST_SEED = int(os.environ.get("FIRST_SEED", 0))


@pytest.fixture(params=range(FIRST_SEED, FIRST_SEED + STUDIES, BATCH), scope="session")
def trials(request, tmp_path_factory):
    """A batch of studies by seed: enough for a test to require that it has tried something."""
    folder = tmp_path_factory.mktemp("random")
    return {
        seed: random_study(seed, folder) for seed in range(request.param, request.param + BATCH)
    }
