"""What burst detection is given, what it answers, and what pages show of it."""

from datetime import date

from msgspec import Struct


class DayStory(Struct, array_like=True, gc=False):
    id: int
    source: int
    private: bool
    copy_of: int | None
    original_is_private: bool | None  # None unless it is a copy of a placed story
    source_name: str
    author: str | None
    analysis: bytes  # as it is stored


class DayFeatures(Struct, array_like=True, gc=False):
    """The features of one day's reports. Arrays are kept as bytes and join without a copy each."""

    day: int  # proleptic Gregorian ordinal
    stories: bytes  # int32 ids
    sources: bytes  # int32, by story
    lengths: bytes  # int32, how many features each story has
    features: bytes  # uint32 hashes, story after story; a name's is odd


class FeatureSeries(Struct, array_like=True, gc=False):
    """One feature of a burst, with a value for each day of the burst's chart."""

    text: str
    is_name: bool
    observed: list[int]  # reports that have it
    expected: list[float]
    chi_square: list[float]  # 0 where no more than expected was observed


class Chart(Struct, array_like=True, gc=False):
    days: list[int]  # ordinals of the days with news in and around the burst
    features: list[FeatureSeries]  # strongest first


class FoundBurst(Struct, gc=False):
    id: int  # the same for as long as its first day and leading feature are
    first_day: int
    last_day: int
    score: float
    chart: Chart
    stories: dict[int, int]  # story -> a bit for each of the features that it has, lowest first


class BurstDossier(Struct, gc=False):
    id: int
    headline: str
    stories: int  # of the burst


class Burst(Struct, gc=False):
    """A burst as one audience may see it."""

    id: int
    start: date
    end: date
    score: float
    features: list[str]  # strongest first
    stories: int
    dossiers: list[BurstDossier]  # closest first

    @property
    def headline(self) -> str:
        return self.dossiers[0].headline if self.dossiers else ", ".join(self.features[:3])
