"""Link each public function to the lesson function that it wraps."""

import inspect
from collections.abc import Callable
from typing import Any

# Keyed by id, since a caller's function need not be hashable.
_LESSON_BY_WRAPPER_ID: dict[int, Callable[..., Any]] = {}


def wrap_lesson[F: Callable[..., Any]](lesson: Callable[..., Any]) -> Callable[[F], F]:
    """Return a decorator that registers a wrapper of `lesson`, and prepends its docstring."""

    def decorate(function: F) -> F:
        lesson_doc = inspect.getdoc(lesson) or ""
        paragraphs = [
            lesson_doc.replace(f"{lesson.__name__}(", f"{function.__name__}("),
            inspect.getdoc(function),
            f"The plain version is {lesson.__module__}.{lesson.__name__}.",
        ]
        function.__doc__ = "\n\n".join(text for text in paragraphs if text)
        _LESSON_BY_WRAPPER_ID[id(function)] = lesson
        return function

    return decorate


def get_lesson(function: Any) -> Any:
    """Return the lesson function that `function` wraps, or else `function` itself."""
    return _LESSON_BY_WRAPPER_ID.get(id(function), function)
