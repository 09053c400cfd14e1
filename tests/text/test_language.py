import pytest

from tidings.text.language import detect_language


@pytest.mark.parametrize(
    ("language", "title"),
    [
        ("en", "The harbour was closed after the storm"),
        ("en", "Toyota Recalls Minivans"),
        ("en", "BOLIVIA TIN MINERS STRIKE"),
        ("en", "12:45"),
        ("nl", "Veerboot loopt vast bij Vlissingen"),
        ("nl", "KABINET WIL MEER GELD VOOR DE DIJKEN"),
        ("de", "Fähre läuft vor Kiel auf Grund"),
        ("fr", "Un ferry s'échoue près de Brest"),
        ("es", "Un ferri encalla frente a las costas de Vigo"),
        ("it", "Il traghetto si è incagliato davanti al porto, nessun ferito tra i passeggeri"),
        ("pt", "O navio encalhou perto do porto e os passageiros não ficaram feridos"),
        ("ja", "東京で強い地震があり、電車が止まりました"),
    ],
)
def test_a_bare_title_is_enough(language, title):
    assert detect_language(title, "") == language
