"""A week of invented news: four events, a follow-up, a wire copy and some lone stories."""

from datetime import UTC, datetime

from tidings.model.story import Story


def story(key, day, source, title, text, hour=9, **fields):
    return Story(
        external_id=key,
        published=datetime(2024, 3, day, hour, tzinfo=UTC),
        source=source,
        title=title,
        text=text,
        url=f"https://{source.lower().replace(' ', '')}.example/{key}",
        **fields,
    )


_WIRE = (
    "A passenger ferry ran aground off Bergen on Monday in a storm, and rescuers lifted 212 "
    "people to safety. The ferry Nordlys lost power near the harbour entrance shortly after "
    "dawn, the Norwegian Coast Guard said. Captain Ingrid Halvorsen dropped both anchors, "
    "but the wind pushed the ship onto the rocks. Nine passengers were taken to hospital in "
    "Bergen with minor injuries. The owner, Fjordline Shipping, said that no fuel had "
    "leaked."
)

FERRY = [
    story("ferry-1", 4, "Harbour Wire", "Ferry runs aground off Bergen in storm", _WIRE, 7),
    story("ferry-2", 4, "Daily Ledger", "Ferry runs aground off Bergen in storm", _WIRE, 8),
    story(
        "ferry-3", 4, "Evening Post", "212 rescued after ferry runs aground near Bergen",
        "Helicopters rescued 212 people from the ferry Nordlys after it ran aground near Bergen "
        "on Monday. The Norwegian Coast Guard said the engines had failed in heavy seas. "
        "Passengers praised Captain Ingrid Halvorsen for keeping everyone calm on deck. "
        "Fjordline Shipping has cancelled all crossings from Norway until the storm has passed.",
        13, author="Sam Okafor", section="World", tags=("shipping", "weather"),
    ),
    story(
        "ferry-4", 4, "Northern Times", "Storm drives ferry onto rocks at Bergen",
        "A storm drove the ferry Nordlys onto rocks outside Bergen harbour on Monday morning. "
        "All 212 passengers and crew were rescued, according to the Norwegian Coast Guard. "
        "Ingrid Halvorsen, the captain, was the last to leave the grounded ship. Tugs hired by "
        "Fjordline Shipping are waiting for the wind to drop.",
        17,
    ),
    story(
        "ferry-5", 5, "Evening Post", "Grounded Bergen ferry had engine failure, owner says",
        "The ferry that ran aground off Bergen on Monday had suffered an engine failure, "
        "Fjordline Shipping said on Tuesday. Sea water had entered the fuel system of the "
        "Nordlys during the storm. The Norwegian Coast Guard rescued 212 people from the ship. "
        "Investigators will interview Captain Ingrid Halvorsen this week.",
    ),
]  # fmt: skip

RATES = [
    story(
        "rates-1", 5, "Harbour Wire", "Bank of Canada raises interest rate to 6 percent",
        "The Bank of Canada raised its key interest rate to 6 percent on Tuesday to curb "
        "inflation. Governor Paul Tremblay told reporters in Ottawa that prices were still "
        "rising too fast. Economists had expected the central bank to wait until the summer. "
        "The Canadian dollar rose after the announcement.",
        15, section="Business",
    ),
    story(
        "rates-2", 5, "Daily Ledger", "Surprise rate rise from Bank of Canada",
        "Borrowers face higher mortgage payments after the Bank of Canada lifted its interest "
        "rate to 6 percent on Tuesday. Inflation has stayed above the target of the central "
        "bank for two years. Paul Tremblay, the governor, said in Ottawa that another increase "
        "was possible. Shares in Toronto fell on the news.",
        16, section="Business",
    ),
    story(
        "rates-3", 6, "Northern Times", "Canada's central bank lifts interest rate to 6 percent",
        "Interest rates in Canada are at their highest in decades after the Bank of Canada "
        "raised its rate to 6 percent. Governor Paul Tremblay blamed stubborn inflation in food "
        "and rents. The largest lenders in Toronto followed within hours. Builders warned that "
        "the rate rise would slow the construction of new homes.",
    ),
]  # fmt: skip

CUP = [
    story(
        "cup-1", 7, "Daily Ledger", "Ghana beat Morocco on penalties to win the cup final",
        "Ghana beat Morocco 5-4 on penalties in Nairobi on Thursday to win the football cup "
        "final. Goalkeeper Kofi Mensah saved the last penalty after the match had ended in a "
        "draw. Morocco had led at half-time through a header from a corner. Fans danced in the "
        "streets of Accra all night.",
        21, section="Sport",
    ),
    story(
        "cup-2", 7, "Evening Post", "Mensah the hero as Ghana win cup final against Morocco",
        "Kofi Mensah saved the decisive penalty as Ghana won the cup final against Morocco on "
        "Thursday. The match in Nairobi was level after extra time. The goalkeeper was carried "
        "around the stadium by his team. It is the first football trophy for Ghana in forty "
        "years.",
        22, section="Sport",
    ),
    story(
        "cup-3", 8, "Harbour Wire", "Ghana win cup final after shoot-out with Morocco",
        "Ghana are football champions after beating Morocco in a penalty shoot-out in the cup "
        "final in Nairobi. The coach called goalkeeper Kofi Mensah the best player of the "
        "tournament. Morocco hit the post twice in extra time. The team will parade the trophy "
        "in Accra on Saturday.",
        6,
    ),
]  # fmt: skip

DIKE = [
    story(
        "dijk-1", 6, "De Ochtend", "Dijk bij Zutphen doorgebroken, duizenden geëvacueerd",
        "Bij Zutphen is woensdag een dijk langs de IJssel doorgebroken. Ongeveer drieduizend "
        "inwoners zijn door het leger geëvacueerd. Burgemeester Anneke Visser zegt dat er "
        "niemand gewond is geraakt. Het water staat in sommige straten een meter hoog.",
    ),
    story(
        "dijk-2", 6, "Het Avondblad", "Duizenden geëvacueerd na dijkdoorbraak in Zutphen",
        "Het leger heeft woensdag drieduizend inwoners van Zutphen geëvacueerd nadat de dijk "
        "was doorgebroken. Het water van de IJssel stroomde in de nacht de stad in. Volgens "
        "burgemeester Anneke Visser kunnen de inwoners pas volgende week naar huis.",
        18,
    ),
]  # fmt: skip

LONE = [
    story(
        "comet", 4, "Northern Times", "Schoolgirl discovers a comet with a borrowed telescope",
        "A girl of fourteen has discovered a comet from her garden in Tasmania. Astronomers in "
        "Chile confirmed the sighting overnight. The comet will be visible to the naked eye in "
        "October.",
    ),
    story(
        "opera", 6, "Evening Post", "Lost opera score found in a Naples attic",
        "Musicians in Naples have found the score of an opera that was thought lost for two "
        "centuries. The manuscript lay in a trunk of theatre costumes. It will be staged next "
        "year.",
    ),
    story(
        "bees", 8, "Daily Ledger", "Café owner O'Grady keeps bees on the roof",
        "Maeve O'Grady keeps six hives on the roof of her café in Dublin. The honey sells out "
        "every autumn. Neighbours say that their gardens have never flowered so well.",
    ),
]  # fmt: skip

STORIES = [*FERRY, *RATES, *CUP, *DIKE, *LONE]
DOSSIERS = {
    frozenset(story.external_id for story in event)
    for event in (FERRY, RATES, CUP, DIKE, *([story] for story in LONE))
}
