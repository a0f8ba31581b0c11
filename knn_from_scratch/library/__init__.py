"""The lessons' ideas behind scikit-learn's interface. The lectures need none of this.

It adds input validation, guards against rounding, and scikit-learn's seeds and options.

    distances/          distances, norms and axioms, and the registry behind `metric=`
    models/             k-NN, the baselines, the transformers and the pipeline
    model_selection/    holdouts, folds, cross-validation, learning curves and `evaluate`
    scores              accuracy, recall and the confusion matrix
    counterexamples     the search for points that violate a metric axiom

    validation, errors  the checks on arguments, and the exceptions that they raise
    columns             the checks on a table's numeric and categorical columns
    messages            formats options and users' text for messages
    files               atomic writes
    wrapping            links a public function to its lesson
"""
