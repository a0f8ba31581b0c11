"""The lectures' three data sets."""

from .bundled import load_breast_cancer, load_hepatitis, load_iris

__all__ = ["load_breast_cancer", "load_hepatitis", "load_iris"]
