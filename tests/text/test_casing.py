import pytest

from tidings.text.casing import is_title_case, restore_case


@pytest.mark.parametrize(
    "written",
    [
        "a storm hit New York in the 80s, NATO told us",
        "I'm sure the US team's 5th win came on Friday",
        "it rained on sweltering Los Angeles",
    ],
)
def test_capitals_get_their_ordinary_case(written):
    assert restore_case(written.upper(), "en") == written


def test_a_title_follows_its_story():
    text = "Workers at Shell went on strike, and Ruvola said so."
    assert restore_case("Shell Strike Angers Ruvola", "en", text).startswith("Shell strike")


def test_title_case():
    assert is_title_case("Maker To Launch Office For iPad")
    assert not is_title_case("Ingrid Halvorsen meets Tomas Brandt")
