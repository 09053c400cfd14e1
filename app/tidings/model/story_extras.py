"""The parts of a story's version that no query looks into."""

from typing import Any

from msgspec import Struct, field, json


class Extras(Struct, omit_defaults=True):
    tags: tuple[str, ...] = ()
    metadata: dict[str, Any] = field(default_factory=dict)
    cues: tuple[tuple[int, float], ...] = ()

    def pack(self) -> bytes | None:
        return json.encode(self, enc_hook=str) if self.tags or self.metadata or self.cues else None

    @classmethod
    def unpack(cls, packed: bytes | None) -> "Extras":
        return json.decode(packed, type=cls) if packed else cls()
