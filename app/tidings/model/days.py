"""The day on which a story falls."""

from datetime import datetime, tzinfo


def day_of(published: datetime, day_only: bool, zone: tzinfo) -> int:
    """An ordinal. A date without a time stays on its day in every zone."""
    return (published if day_only else published.astimezone(zone)).toordinal()
