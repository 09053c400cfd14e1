"""Reading the sets that the labelling models are fitted on."""

import gzip
import json
import lzma
from pathlib import Path
from typing import Any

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


def analysed(rows: list[Row]) -> list[Report]:
    """Rows with a title or a text, as labelling is given them."""
    texts = [(row.get("title") or "", row.get("text") or "") for row in rows]
    return [
        Report(place, 1, 1, row.get("source") or "", *text, analysis)
        for place, (row, text, (analysis, _)) in enumerate(
            zip(rows, texts, analyse(texts), strict=True)
        )
    ]


def analysed_groups(groups: list[Row]) -> list[list[Report]]:
    """The reports of each group of documents."""
    reports = iter(analysed([document for group in groups for document in group["documents"]]))
    return [[next(reports) for _ in group["documents"]] for group in groups]
