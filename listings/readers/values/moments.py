"""Machine-written dates."""

from datetime import datetime

from listings.items import Moment


def iso_moment(value: object) -> Moment | None:
    """An ISO 8601 value. Without an offset only its date is certain, so that is what is kept."""
    if not isinstance(value, str):
        return None
    try:
        moment = datetime.fromisoformat(value.strip())
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.date()
