"""For property tests that spoil a good file."""

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

SEEDED = settings(
    max_examples=150, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)


@st.composite
def damaged(draw, whole):
    """The bytes with a few stretches replaced, removed or repeated."""
    data = bytearray(whole)
    for _ in range(draw(st.integers(1, 4))):
        at, length = draw(st.integers(0, len(data))), draw(st.integers(0, 12))
        data[at : at + length] = draw(st.one_of(st.binary(max_size=4), st.just(data[at : at + length] * 2)))
    return bytes(data)


ANY_JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.integers(-2, 9)
    | st.floats()
    | st.text(max_size=9)
    | st.uuids().map(str),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=4), inner, max_size=2),
    max_leaves=3,
)


def alter(draw, document):
    """Replace or remove one value, at any depth."""
    key = draw(st.sampled_from(list(document) if isinstance(document, dict) else range(len(document))))
    if isinstance(document[key], dict | list) and document[key] and draw(st.integers(0, 4)):
        alter(draw, document[key])
    elif draw(st.integers(0, 4)):
        document[key] = draw(ANY_JSON)
    else:
        del document[key]
