"""Stories written for these tests, as labelling is given them."""

from itertools import count

from tidings.labels.collection import Collection
from tidings.labels.describe import describe
from tidings.labels.thesaurus import default_thesaurus
from tidings.model.labels import Report
from tidings.text.analysis import analyse

_ids = count(1)


def report(title="", text="", day=1, source="Harbour Post", names=None):
    ((analysis, _),) = analyse([(title, text)])
    if names is not None:
        analysis.names = names
    return Report(next(_ids), 1, day, source, title, text, analysis)


def labels_of(reports, previous=None, words=100, thesaurus=None):
    collection = Collection.of(each.analysis for each in reports)
    return describe([(reports, previous)], collection, thesaurus or default_thesaurus(), words)[0]


def ferry():
    return [
        report(
            "LIVE: Ferry sinks off Norvik, killing twelve | Harbour Post",
            "NORVIK (Reuters) - A passenger ferry sank off Norvik on Monday, killing twelve people,"
            " the coastguard said. She was carrying eighty passengers. Lifeboats pulled survivors"
            " from the freezing water.\nRescuers search the bay at dawn. (AP Photo/Ida Moen)\n"
            "Click here to subscribe to our newsletter.",
        ),
        report(
            "Ferry sinks off Norvik as storm batters the coast - Coast Courier",
            "A passenger ferry sank off Norvik on Monday and twelve people died, the coastguard"
            " said. The cargo doors had been reported faulty in March.",
            source="Coast Courier",
        ),
        report(
            "What do we know about the Norvik ferry?",
            "Divers have reached the wreck of the passenger ferry and found its voyage recorder."
            " The coastguard has called off the search for survivors.",
            day=2,
        ),
        report(
            "Twelve dead after ferry sinks",
            "A passenger ferry sank off Norvik on Monday, killing twelve people.",
            day=3,
        ),
        report(
            "Norvik ferry captain arrested",
            "Police arrested the captain of the passenger ferry on suspicion of negligence.",
            day=4,
        ),
    ]
