"""Running students' programs: confined, within limits, on plain data.

`jobs` says what goes in and comes out, `sources` reads the files, `running` runs one job and `executors` many.
`inside/` is the code of the other process, which imports nothing else of bayesdrill.
"""
