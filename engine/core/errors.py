"""The exceptions that the engine raises on purpose."""


class InputError(ValueError):
    """A file or a setting was refused. The message is written for the user and names the cause.

    Examples
    --------
    >>> try:
    ...     engine.cluster(engine.example_graph("karate"), alpha=3)
    ... except engine.InputError as error:
    ...     print(error)
    alpha must be a number from 1 up to 2, not 3.
    """
