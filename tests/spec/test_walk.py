"""A walk that shares its work lists what a plain one does, in the same order."""

from collections import Counter
from random import Random

from yamaa_docs.spec.walk import Walk


def plainly(starts, links, hidden):
    reached = list(dict.fromkeys(starts))
    for one in reached:
        reached += (other for other in links[one] if other not in reached)
    return [one for one in reached if one not in hidden]


def test_any_graph_is_listed_nearest_first():
    for seed in range(300):
        rng, items = Random(seed), range(12)
        links = {one: rng.sample(items, rng.randrange(4)) for one in items}
        hidden = set(rng.sample(items, rng.randrange(12)))
        walk = Walk(links.get, hidden.__contains__)
        for one in rng.sample(items, 12):
            assert walk.beyond(one) == [n for n in plainly([one], links, hidden) if n != one]
            assert list(walk.onward(links[one])) == plainly(links[one], links, hidden)


def test_a_long_hidden_run_is_walked_once():
    steps = Counter()

    def step(one):
        steps[one] += 1
        return [one + 1] if one < 3000 else []

    walk = Walk(step, lambda one: one < 3000)
    assert all(walk.beyond(one) == [3000] for one in range(3000))
    assert max(steps.values()) <= 3
