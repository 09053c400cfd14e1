import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tidings.text.pieces import PieceCache

SPACES = [each for each in map(chr, range(sys.maxunicode)) if each.isspace()]


def marked(piece):
    return f"[{piece}]".encode("utf-8", "surrogatepass")


def looked_up(cache, texts):
    values, cuts = cache.look_up(texts)
    return [part.tobytes() for part in np.split(values, cuts)[1:-1]]


def plainly(texts):
    return [b"".join(map(marked, text.split())) for text in texts]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from([*"ab\0é東😀\ud800  ", "abcdefg"])).map("".join)))
def test_it_gives_what_the_function_would(texts):
    cache = PieceCache(marked, np.uint8)
    assert looked_up(cache, texts) == looked_up(cache, texts) == plainly(texts)


def test_every_kind_of_white_space_parts_pieces():
    texts = [f"a{space}b" for space in SPACES]
    assert set(looked_up(PieceCache(marked, np.uint8), texts)) == {b"[a][b]"}


def test_pieces_that_differ_in_one_place_are_told_apart():
    texts = [f"{'x' * at}{odd}{'x' * rest}" for at in range(20) for odd in "y\0" for rest in (0, 9)]
    assert looked_up(PieceCache(marked, np.uint8), texts) == plainly(texts)


def test_each_piece_is_worked_out_once_as_the_cache_grows():
    asked = []
    cache = PieceCache(lambda piece: asked.append(piece) or marked(piece), np.uint8)
    for count in (10, 300, 5_000, 20_000):
        texts = [f"word{number} and word{number // 2}" for number in range(count)]
        assert looked_up(cache, texts) == plainly(texts)
    assert len(asked) == 20_001


def test_a_failure_leaves_the_cache_usable():
    cache = PieceCache(lambda piece: bytes([int(piece)]), np.uint8)
    with pytest.raises(ValueError, match="three"):
        cache.look_up(["1 2 three 4"])
    assert looked_up(cache, ["4 2", "1"]) == [b"\4\2", b"\1"]
