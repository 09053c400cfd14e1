"""What keeps search quick. The full-text index itself is made by store/search/index.py."""

from sqlalchemy import JSON, BigInteger, Column, Table

from tidings.store.tables.base import metadata

# The dossiers whose stories, names or topics a recent revision changed. A revision that is not
# listed may have changed anything.
revision_changes = Table(
    "revision_changes",
    metadata,
    Column("revision", BigInteger, primary_key=True, autoincrement=False),
    Column("dossier_ids", JSON, nullable=False),
)
