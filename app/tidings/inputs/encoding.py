"""Bytes to text."""

import re

import chardet

SAMPLE_BYTES = 65_536
# What today's systems write. Among all of chardet's encodings, a lone "é" has too many readings.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "koi8-r"),
    *("cp932", "euc-jp", "gb18030", "big5", "cp949"),
)
# chardet weighs only the first 16 kB, so a long lead of ASCII is skipped, but for a declaration.
_LEAD = re.compile(
    rb"\A(?=[\x01-\x7f]{12000})([ -~\s]{0,4096}(?:charset|encoding)=.{0,40})?"
    rb"[\x01-\x7f]*\s(?=[\x01-\x7f]{200})"
)


def encoding_of(content: bytes) -> str:
    sample = _LEAD.sub(rb"\1\n", content)
    found = chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=len(sample) + 1)
    encoding = found["encoding"] or "utf-8"
    is_code_page = not encoding.lower().startswith(("utf", "ascii"))
    return "utf-8" if is_code_page and _is_damaged_utf8(sample[:SAMPLE_BYTES]) else encoding


def _is_damaged_utf8(sample: bytes) -> bool:
    """chardet rules UTF-8 out for one stray byte, though a code page may garble far more."""
    from ftfy.badness import badness

    garbled = badness(sample.decode("cp1252", "replace"))
    return garbled >= max(1, sample.decode("utf-8", "replace").count("\ufffd"))


def decode(content: bytes) -> str:
    return content.decode(encoding_of(content), "replace")
