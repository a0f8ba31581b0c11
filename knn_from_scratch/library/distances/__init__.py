"""Distances, norms and axioms with input validation, and the registry behind `metric=`.

vectors, strings, axioms    the public functions, each a wrapper of its lesson
floats                      guards against overflow, underflow and cancellation
violations                  checks given points against the axioms, and formats the arithmetic
registry                    an entry for each distance that has a name
"""
