"""Splits and experiments. For a given seed, a split has the same rows as scikit-learn's.

holdout                 `train_test_split`, and a holdout of whole groups
folds, group_folds      the k-fold splitters
groups                  finds the rows that a split must keep together
seeds                   a generator that shuffles as numpy's does

cross_validation        `cross_val_score`, `accuracy_by_k` and `choose_k`
curves                  `learning_curves`
evaluation              `evaluate`, with its `fold_plan` and its `significance` tests
fitting                 fits and scores one split, for the three modules above
shared_search           lets k-NN's splits share their work, with `shared_preprocessing`
"""
