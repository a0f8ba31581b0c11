"""Holds `sealed`, which the stub of exercise 17 imports by this path."""
