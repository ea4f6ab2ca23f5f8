"""Running students' programs: confined, within limits, on plain data.

`jobs` says what goes in and comes out, and `sources` reads the files. `machine` runs one job, and `executors` many.
A job takes one or more `turns`, each in a new process. `inside/` is the code of that process, which imports nothing
else of bayesdrill.
"""
