"""Format option names and users' text for messages."""

from contextvars import ContextVar

ON_COMMAND_LINE = ContextVar("ON_COMMAND_LINE", default=False)


def format_option(name: str, value: object) -> str:
    """Return an option as its user would type it: in Python, or on the command line.

    >>> format_option("header", False)
    'header=False'
    """
    if not ON_COMMAND_LINE.get():
        return f"{name}={value!r}"
    name = name.replace("_", "-")
    if isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    if value == "?":  # a shell would expand it
        return f"--{name} '?'"
    return f"--{name} {value}"


def escape_text(text: object, max_length: int = 1000) -> str:
    r"""Return `text` with control characters escaped, truncated to `max_length`.

    >>> print(escape_text("red\x1b[31m\n"), escape_text("a long name", 8))
    red\x1b[31m\n a lon...
    """
    escaped = "".join(
        c if c.isprintable() else repr(c)[1:-1] for c in str(text)[: max_length + 1]
    )
    return escaped if len(escaped) <= max_length else escaped[: max_length - 3] + "..."
