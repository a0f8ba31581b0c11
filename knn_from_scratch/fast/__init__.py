"""Optional reading: optimizations of k-NN that change none of its results.

    search      selects matches, tree or prefilter, for one set of training rows
    matches     counts matching categories in all rows at once, if every feature is 0 or 1
    tree        skips rows by the triangle inequality, under any metric
    prefilter   sorts rows by an approximate distance, and resolves near-ties exactly
    packed      finds the prefilter's candidates, on a grid that is stored in `lanes`
    rankings    lets an experiment's splits share one search, if they scale rows alike
    weighted    lets them share one grid if they do not, using `ranges`
    votes       finds the winner of a vote without a full count
    edits       bit-parallel edit distance

Differential tests compare each with the lesson, including ties and last bits. A module
belongs here only if it makes a workload of the benchmark 1.5 times as fast.
"""
