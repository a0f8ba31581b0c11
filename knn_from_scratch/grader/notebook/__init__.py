"""Grade an implementation that is defined in a notebook cell or in a script.

checking  `check`, which grades the implementation in the notebook's own process
cells     extracts the implementation and its helpers, for fault localization
"""
