"""The two exceptions that every interface handles."""


class InputError(ValueError):
    """A file or setting cannot be used. The message is one line that says why and what to do."""


class Cancelled(Exception):
    """The user stopped the work."""
