"""Mutation-based fault localization: find one edit that makes an implementation pass.

It runs in a process of its own.

search       tests each change against the task's check, within a budget of steps
program      the definitions that a task uses, and their mutants
sandbox      runs a mutant, with limits on its steps and allocations

The candidate changes:
statements   a statement rewritten, deleted, moved or added
expressions  another name, number, operator or argument
omissions    an operation added to an expression
repeats      the same change on several lines

What those use:
changes      what a change is, and how it is applied and reported
context      a function's variables and their types
syntax       helpers for syntax trees
"""
