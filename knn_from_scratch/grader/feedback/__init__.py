"""Task results, and the messages that the student reads.

task_result       the result of one task, and the layout of its message
failures          the details and feedback for each type of failure
errors            descriptions of exceptions, and feedback on the common ones
source_errors     bugs that are found in the source: misuse of Hypothesis or of None
known_bugs        matching an implementation's behavior with a known bug's
shrinking         reducing a failing test case
scoreboard        a whole run: progress, the next step, and Gradescope's results

The trace of a failing call:
tracing           runs a call with the student's functions instrumented
instrumentation   inserts the probes into a syntax tree
recorder          stores the values that reach the probes
trace_layout      fits the rows of a trace into a message
function_source   finds the source of a function
"""
