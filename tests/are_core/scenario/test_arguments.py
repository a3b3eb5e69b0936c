from hypothesis import given, settings
from hypothesis import strategies as st

from are_core.base.json_text import dump_json
from are_core.scenario.arguments import decode_argument, encode_argument

SCALARS = st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats(allow_nan=False, allow_infinity=False)
VALUES = st.recursive(
    SCALARS | st.text(), lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=5
)
TYPE_PARTS = ["str", "int", "float", "bool", "list", "dict", "None", "Optional[", "Union[", "typing.", "]", " | ", "x"]
TEXT_PARTS = [*'0159-+._e[]{}", ', "{{", "}}", "nan", "inf", "9" * 30, "9" * 5000, "[" * 2000, "\u0663"]


@given(VALUES)
def test_a_value_is_read_back_as_it_was_written(value):
    decoded = decode_argument(**encode_argument(value))
    assert (decoded, type(decoded)) == (value, type(value))


@settings(max_examples=500)
@given(
    st.none() | st.text() | st.lists(st.sampled_from(TEXT_PARTS), max_size=4).map("".join),
    st.none() | st.lists(st.sampled_from(TYPE_PARTS), max_size=4).map("".join),
)
def test_any_stored_argument_is_refused_briefly_or_can_be_stored_again(value, value_type):
    try:
        decoded = decode_argument(value, value_type)
    except ValueError as error:
        assert len(str(error)) < 1500
    else:
        assert dump_json(decoded)
