"""The engine takes every trial that a spec's points call for."""

from yamaa_docs.points.point import Suspicion
from yamaa_docs.points.raising import FINDERS
from yamaa_docs.points.trials import run_trials
from yamaa_docs.prose.voice import Prose
from yamaa_docs.support.cache import Cache


def test_no_trial_is_refused(trials, tmp_path):
    loaded = (one for seed, study in trials.items() for one in study.load(tmp_path / str(seed)))
    findings = (one for own in loaded for find in FINDERS for one in find(Prose(own.dataset)))
    asked = {one.trial for one in findings if isinstance(one, Suspicion)}
    assert asked
    assert set(run_trials(asked, Cache())) == asked
