# ruff: noqa: E501
import pytest

from tests.clustering.streams import grouping, members, replayed

# In each language: two reports of a fire, then two stories that have nothing to do with it.
REPORTS = {
    "nl": [
        "Een grote brand heeft dinsdag de scheepswerf Van Aalst in Harlingen verwoest. De brandweer ontruimde veertig woningen rond de haven.",
        "De scheepswerf Van Aalst in Harlingen is door een brand in de as gelegd. Veertig woningen werden door de brandweer ontruimd.",
        "Het kabinet wil de belasting op vliegtickets volgend jaar verhogen, schrijft de minister aan de Kamer.",
        "De schaatsster won in Heerenveen haar derde titel op de lange afstand met een nieuw baanrecord.",
    ],
    "de": [
        "Ein Großbrand hat am Dienstag die Werft Albrecht in Husum zerstört. Die Feuerwehr räumte vierzig Wohnungen am Hafen.",
        "Die Werft Albrecht in Husum ist bei einem Großbrand zerstört worden. Vierzig Wohnungen wurden von der Feuerwehr geräumt.",
        "Die Regierung will die Steuer auf Flugtickets im nächsten Jahr erhöhen, sagte der Minister im Bundestag.",
        "Die Eisschnellläuferin gewann in Inzell ihren dritten Titel auf der langen Strecke mit einem Bahnrekord.",
    ],
    "fr": [
        "Un incendie a détruit mardi le chantier naval Aubert à Concarneau. Les pompiers ont évacué quarante logements près du port.",
        "Le chantier naval Aubert de Concarneau a été ravagé par un incendie. Quarante logements ont été évacués par les pompiers.",
        "Le gouvernement veut augmenter la taxe sur les billets d'avion, a déclaré le ministre devant les députés.",
        "La patineuse a remporté à Grenoble son troisième titre sur la longue distance avec un record de la piste.",
    ],
    "es": [
        "Un incendio destruyó el martes el astillero Arrieta en Bermeo. Los bomberos desalojaron cuarenta viviendas junto al puerto.",
        "El astillero Arrieta de Bermeo quedó destruido por un incendio. Cuarenta viviendas fueron desalojadas por los bomberos.",
        "El Gobierno quiere subir el impuesto a los billetes de avión, dijo el ministro en el Congreso.",
        "La patinadora ganó en Jaca su tercer título de larga distancia con un récord de la pista.",
    ],
    "ru": [
        "Крупный пожар уничтожил во вторник верфь «Волна» в Выборге. Пожарные эвакуировали сорок квартир у порта.",
        "Пожар уничтожил верфь «Волна» в Выборге, сообщили власти. Пожарные эвакуировали сорок квартир.",
        "Правительство хочет повысить налог на авиабилеты в следующем году, сообщил министр в парламенте.",
        "Конькобежка выиграла в Коломне третий титул на длинной дистанции и установила рекорд катка.",
    ],
    "zh": [
        "周二，一场大火烧毁了舟山的海平造船厂，消防员疏散了港口附近的四十户居民。",
        "舟山海平造船厂被大火烧毁，附近四十户居民已被消防员疏散，目前无人受伤。",
        "财政部长在会议上表示，政府计划明年提高机票的税率。",
        "这位速滑选手在长春夺得了她的第三个长距离冠军，并打破了赛道纪录。",
    ],
}  # fmt: skip


def stream(*languages):
    texts = [text for language in languages for text in REPORTS[language]]
    return members(*[(1, source, "", text) for source, text in enumerate(texts)])


@pytest.mark.parametrize("language", REPORTS)
def test_a_language_is_clustered_by_event_from_its_first_stories(language):
    assert grouping(replayed(*([member] for member in stream(language)))) == [[1, 2], [3], [4]]


def test_languages_cluster_side_by_side():
    replay = replayed(stream(*REPORTS))
    assert [group for group in grouping(replay) if len(group) > 1] == [
        [first, first + 1] for first in range(1, 4 * len(REPORTS), 4)
    ]
    assert not any(dossier.storyline for dossier in replay.dossiers.values())
