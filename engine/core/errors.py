"""The exceptions that the engine raises on purpose."""


class InputError(ValueError):
    """A file or a setting was refused. The message is written for the user and names the cause."""
