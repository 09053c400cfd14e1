"""What the demo shows: the sample corpus, and one radio bulletin on its events."""

from pathlib import Path

from tidings.inputs.downloads import ensure_sample, ensure_spacy_model
from tidings.text.names.judging import installed_model

# A recording and its captions, made by training/make_bulletin.py.
BULLETIN = Path(__file__).with_name("bulletin")


def fetch_demo_inputs(cache: Path) -> list[Path]:
    if not installed_model("en"):
        ensure_spacy_model(cache)
    return [ensure_sample(cache), BULLETIN]
