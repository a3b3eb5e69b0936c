import pytest
from hypothesis import given
from hypothesis import strategies as st

from are_arena import InputError
from are_arena.store.scenario_store import ScenarioStore
from are_core.scenario.loading import Document


@given(st.lists(st.binary(max_size=20) | st.just(b'"app_state"'), max_size=150).map(b"".join))
def test_any_document_comes_back_byte_for_byte(tmp_path_factory, content):
    store, document = ScenarioStore(tmp_path_factory.mktemp("run")), Document("any", content)

    store.keep(document)

    assert store.read(document.digest) == content


def test_a_state_that_scenarios_share_is_kept_once_and_damage_is_noticed(tmp_path):
    store = ScenarioStore(tmp_path)
    first, second = (Document("any", b'{"id": %d, "app_state": {}}' % number) for number in (1, 2))
    store.keep(first)
    store.keep(second)
    parts = list(tmp_path.glob("scenarios/parts/*"))
    assert len(parts) == 3

    for part in parts[1:]:
        part.write_bytes(parts[0].read_bytes())

    with pytest.raises(InputError, match="is damaged"):
        store.read(first.digest)
