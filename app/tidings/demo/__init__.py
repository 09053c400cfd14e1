"""What the demo adds to the sample corpus."""

from pathlib import Path

# A recording and its captions, made by training/make_bulletin.py.
BULLETIN = Path(__file__).with_name("bulletin")
