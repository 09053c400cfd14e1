"""What a note, watch or mute is about today, after any merges."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from sqlalchemy import Connection, select

from tidings.store.bulk import among
from tidings.store.redirects import follow_all
from tidings.store.tables.derived import storyline_cards
from tidings.store.tables.identity import redirects

SubjectKind = Literal["dossier", "storyline", "name"]


class Subject(NamedTuple):
    kind: SubjectKind
    id: int

    @property
    def path(self) -> str:
        return f"/{self.kind}s/{self.id}"


def present_subjects(
    connection: Connection, written: Collection[Subject]
) -> dict[Subject, Subject]:
    """A storyline that has come down to one dossier is that dossier."""
    lines = follow_all(connection, "storyline", [s.id for s in written if s.kind == "storyline"])
    ended = select(*redirects.c["old_id", "new_id"]).where(
        redirects.c.kind == "dissolved",
        among(connection, redirects.c.old_id, lines.values()),
        ~select(storyline_cards).where(storyline_cards.c.id == redirects.c.old_id).exists(),
    )
    left: dict[int, int] = dict(connection.execute(ended).all()) if lines else {}
    asked = [*left.values(), *(s.id for s in written if s.kind == "dossier")]
    dossiers = follow_all(connection, "dossier", asked)

    def present(subject: Subject) -> Subject:
        if subject.kind == "dossier":
            return Subject("dossier", dossiers[subject.id])
        if subject.kind == "name":
            return subject
        line = lines[subject.id]
        return (
            Subject("dossier", dossiers[left[line]]) if line in left else Subject("storyline", line)
        )

    return {subject: present(subject) for subject in written}
