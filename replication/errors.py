"""The exceptions that the package raises on purpose."""


class ReplicationError(Exception):
    """The root of them all."""


class InputError(ReplicationError, ValueError):
    """A file, setting or argument cannot be used. The message gives the cause and the remedy."""


class UnavailableError(ReplicationError):
    """A model, a corpus or enough lines could not be had: what needs it is NOT RUN."""
