"""Public news feeds for a new installation. Outlets that cover the same events stand together."""

# Group, source, address. A group's name becomes the tag of its feeds.
STARTER_FEEDS = (
    ("World", "Al Jazeera", "https://www.aljazeera.com/xml/rss/all.xml"),
    ("World", "BBC News", "https://feeds.bbci.co.uk/news/world/rss.xml"),
    ("World", "Deutsche Welle", "https://rss.dw.com/rdf/rss-en-all"),
    ("World", "France 24", "https://www.france24.com/en/rss"),
    ("World", "The Guardian", "https://www.theguardian.com/world/rss"),
    ("World", "The New York Times", "https://rss.nytimes.com/services/xml/rss/nyt/World.xml"),
    ("World", "NPR", "https://feeds.npr.org/1004/rss.xml"),
    ("World", "Sky News", "https://feeds.skynews.com/feeds/rss/world.xml"),
    ("United States", "CNBC", "https://www.cnbc.com/id/100003114/device/rss/rss.html"),
    ("United States", "Fox News", "https://moxie.foxnews.com/google-publisher/latest.xml"),
    (
        "United States",
        "The New York Times",
        "https://rss.nytimes.com/services/xml/rss/nyt/HomePage.xml",
    ),
    ("United States", "NPR", "https://feeds.npr.org/1001/rss.xml"),
    ("United Kingdom", "BBC News", "https://feeds.bbci.co.uk/news/uk/rss.xml"),
    ("United Kingdom", "The Guardian", "https://www.theguardian.com/uk/rss"),
    ("United Kingdom", "The Independent", "https://www.independent.co.uk/news/uk/rss"),
    ("United Kingdom", "Sky News", "https://feeds.skynews.com/feeds/rss/home.xml"),
    ("Nederland", "AD", "https://www.ad.nl/rss.xml"),
    ("Nederland", "NOS", "https://feeds.nos.nl/nosnieuwsalgemeen"),
    ("Nederland", "NRC", "https://www.nrc.nl/rss"),
    ("Nederland", "NU.nl", "https://www.nu.nl/rss/Algemeen"),
    ("Deutschland", "FAZ", "https://www.faz.net/rss/aktuell/"),
    ("Deutschland", "tagesschau", "https://www.tagesschau.de/xml/rss2"),
    ("Deutschland", "Die Zeit", "https://newsfeed.zeit.de/index"),
    ("France", "Franceinfo", "https://www.francetvinfo.fr/titres.rss"),
    ("France", "Le Monde", "https://www.lemonde.fr/rss/une.xml"),
    ("France", "Le Nouvel Obs", "https://www.nouvelobs.com/a-la-une/rss.xml"),
    ("España", "El Confidencial", "https://rss.elconfidencial.com/espana/"),
    ("España", "elDiario.es", "https://www.eldiario.es/rss/"),
    ("España", "El País", "https://feeds.elpais.com/mrss-s/pages/ep/site/elpais.com/portada"),
)
SUGGESTED_GROUP = "World"
