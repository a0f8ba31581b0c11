"""Hypothesis settings for every test in this directory. pytest loads this file first."""

from hypothesis import HealthCheck, Phase, settings

settings.register_profile(
    "course",
    max_examples=50,  # inputs for each test, unless it has its own @settings
    # Run each @example, generate inputs, and shrink the first one that fails.
    phases=[Phase.explicit, Phase.generate, Phase.shrink],
    report_multiple_bugs=False,
    # Generate the same inputs on every run, and store nothing between runs.
    derandomize=True,
    database=None,
    # Do not fail a test because the computer is slow.
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("course")
