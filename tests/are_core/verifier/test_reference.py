"""The oracle's run is played once, also where the plan and the episode are in different processes."""

import pickle

from are_core.base.seeds import Seed
from are_core.verifier import reference
from are_core.verifier.reference import Reference, known_oracle_runs, remember_oracle_runs
from tests.support.scenarios import expect_save, scenario


def test_a_run_from_another_process_serves_its_own_seed_and_no_other(monkeypatch):
    monkeypatch.setattr(reference, "_runs", {})
    asked = scenario(expect_save("loft", "loft"))
    first = Reference(asked, Seed(0, asked.id, 1))
    sent = pickle.dumps(known_oracle_runs(asked.digest))
    worlds, build_world = [], reference.World
    monkeypatch.setattr(reference, "_runs", {})
    monkeypatch.setattr(
        reference, "World", lambda *given, **more: worlds.append(given[1]) or build_world(*given, **more)
    )

    remember_oracle_runs(asked.digest, pickle.loads(sent))

    assert Reference(asked, Seed(0, asked.id, 1)).played == first.played
    Reference(asked, Seed(0, asked.id, 2))
    assert worlds == [Seed(0, asked.id, 2)]
