"""From a student's file to its task results. The student's code runs in child processes.

In the parent:
grading       grades files, and starts fault localization or the debugger
dependencies  which earlier tasks an implementation uses
launcher      starts child processes, a few at a time, and kills them

In a child:
worker        the program that grades one file
debugger      the program that runs one call in pdb
process       the set-up and the exit of a child
loading       imports a student's file, one statement at a time
logs          the files through which a child reports to the parent

In a child, or in a notebook's kernel:
evaluation    runs an implementation on every test case
diagnosis     matches, shrinks and traces a failure
delegation    detects an implementation that has other code compute its results
monitoring    sys.monitoring: whose code is running, and how many steps it takes
watchdog      timeouts
"""
