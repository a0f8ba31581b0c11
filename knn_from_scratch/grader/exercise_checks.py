"""The directory tests/exercises/ as a package, whose modules are the check files.

Under this name they cannot collide with a student's own modules.
"""

from .course import CHECKS_DIRECTORY

__path__ = [str(CHECKS_DIRECTORY)]
