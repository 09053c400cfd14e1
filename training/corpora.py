"""Reading the sets that the models are fitted on."""

import gzip
import json
import lzma
from pathlib import Path
from typing import Any

from tidings.model.analysis import Analysis
from tidings.model.labels import Report
from tidings.text.analysis import analyse

Row = dict[str, Any]

LABELS_DATA = Path(__file__).resolve().parents[1] / "app" / "tidings" / "labels" / "data"


def read_set(data: Path, name: str) -> list[Row]:
    """The rows of `archive/timelines` or `training/bbc`, say."""
    (path,) = data.glob(f"{name}.jsonl.*")
    opener = lzma.open if path.suffix == ".xz" else gzip.open
    with opener(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def analyses_of(rows: list[Row]) -> list[Analysis]:
    return [analysis for analysis, _ in analyse(list(map(_title_and_text, rows)))]


def analysed(rows: list[Row]) -> list[Report]:
    """Rows with a title or a text, as labelling is given them."""
    return [
        Report(place, 1, 1, row.get("source") or "", *_title_and_text(row), analysis)
        for place, (row, analysis) in enumerate(zip(rows, analyses_of(rows), strict=True))
    ]


def analysed_groups(groups: list[Row]) -> list[list[Report]]:
    """The reports of each group of documents."""
    reports = iter(analysed([document for group in groups for document in group["documents"]]))
    return [[next(reports) for _ in group["documents"]] for group in groups]


def _title_and_text(row: Row) -> tuple[str, str]:
    return row.get("title") or "", row.get("text") or ""
