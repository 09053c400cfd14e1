"""People, organisations and places (Novalist 4.1; Swan and Allan 2.2)."""

from tidings.text.names.judging import doubts, installed_model, judge
from tidings.text.names.settling import settle

__all__ = ["doubts", "installed_model", "judge", "settle"]
