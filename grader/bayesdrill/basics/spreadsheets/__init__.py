"""Tables as people save them (CSV, xlsx, xls, ods, ARFF), and tables of ours in which text never becomes a formula."""

from bayesdrill.basics.spreadsheets.sheet import LARGEST_TABLE, Row
from bayesdrill.basics.spreadsheets.tables import Table, TableStream, read_sheets, read_table, stream_table
from bayesdrill.basics.spreadsheets.writing import Cell, Dialect, csv_text, xlsx_bytes

__all__ = [
    "LARGEST_TABLE",
    "Cell",
    "Dialect",
    "Row",
    "Table",
    "TableStream",
    "csv_text",
    "read_sheets",
    "read_table",
    "stream_table",
    "xlsx_bytes",
]
