"""The exceptions for invalid input. A command reports them; any other is a bug."""


class InputError(Exception):
    """Base class of the errors that a caller's arguments or files cause."""


class InputValueError(InputError, ValueError):
    """An argument or a file has a value that cannot be used."""


class InputTypeError(InputError, TypeError):
    """An argument has a type that cannot be used."""
