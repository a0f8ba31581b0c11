"""Classifiers, transformers and the pipeline, with the interface of scikit-learn.

base                        what they all share
knn, baselines              the classifiers
scalers, imputer, encoder   the transformers
pipeline                    transformers and a classifier as one model
"""
