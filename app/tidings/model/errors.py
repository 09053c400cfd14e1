"""The errors whose message is written for the user."""


class TidingsError(Exception):
    """Something the user can understand and act on."""


class InputError(TidingsError):
    """A file, address or form value cannot be used."""


class MissingError(TidingsError):
    """A model, program or extra is not installed; the message says how to provide it."""


class NotFoundError(TidingsError):
    """No such thing exists, or the viewer may not know of it."""


class StoreError(TidingsError):
    """The database or the data folder cannot be used."""
