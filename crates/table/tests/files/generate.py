"""Write the binary test files with tools that share no code with the reader.

Needs numpy, scipy, pandas, pyarrow, openpyxl, xlwt and odfpy.
"""

import datetime as dt
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import scipy.io
import xlwt

HERE = Path(__file__).parent
NAMES = ["day", "speed", "grade"]
ROWS = [
    (dt.datetime(2024, 1, 15), 1.234, "a"),
    (dt.datetime(2024, 2, 3, 12), None, "b"),
    (dt.datetime(2024, 3, 21), -3.0, "a"),
]
MATRIX = np.array([[1.5, -2.0], [3.0, 4.0], [5.0, np.nan]])


def workbooks() -> None:
    frame = pd.DataFrame(ROWS, columns=NAMES)
    frame.to_excel(HERE / "plain.xlsx", index=False)
    frame.to_excel(HERE / "plain.ods", index=False)

    old = xlwt.Workbook()
    sheet = old.add_sheet("data")
    for r, row in enumerate([NAMES, *ROWS]):
        for c, value in enumerate(row):
            sheet.write(r, c, value, xlwt.easyxf(num_format_str="yyyy-mm-dd" if c == 0 else "General"))
    old.save(str(HERE / "plain.xls"))

    book = openpyxl.Workbook()
    book.epoch = openpyxl.utils.datetime.MAC_EPOCH
    book.active.title = "notes"
    book.active["A1"] = "Measured in the spring"
    sheet = book.create_sheet("trial")
    sheet["C2"] = "Wear trial"
    for r, row in enumerate([[*NAMES, "typed"], *[[*row, "2,5"] for row in ROWS]]):
        for c, value in enumerate(row):
            sheet.cell(r + 4, c + 2, value)
    sheet["C6"] = "#DIV/0!"
    sheet["XFD1048576"] = "stray"
    book.save(HERE / "untidy.xlsx")


def arrays() -> None:
    np.save(HERE / "rows.npy", MATRIX)
    np.save(HERE / "columns_big_endian.npy", np.asfortranarray(MATRIX.astype(">f4")))
    np.save(HERE / "vector.npy", np.array([-1, 2, 300], dtype=np.int16))
    np.save(HERE / "cube.npy", np.zeros((2, 2, 2)))
    target = np.array([[7, 8, -9]], dtype=np.int8)
    variables = {"X": MATRIX, "P": MATRIX.T, "T": target, "about": "text", "net": {"size": 3}}
    scipy.io.savemat(HERE / "packed.mat", variables, do_compression=True)
    scipy.io.savemat(HERE / "single.mat", {"X": MATRIX, "n": 3})


def parquets() -> None:
    frame = pd.DataFrame(ROWS, columns=NAMES, index=[5, 2, 9]).astype({"day": "datetime64[ns]"})
    for codec in ["snappy", "gzip", "zstd", "lz4", "brotli"]:
        pq.write_table(pa.Table.from_pandas(frame), HERE / f"{codec}.parquet", compression=codec, store_schema=False)
    columns = {
        "small": pa.array([1, -2], pa.int8()),
        "price": [Decimal("1.234"), Decimal("-0.050")],
        "day": [dt.date(1970, 1, 2), dt.date(1969, 12, 31)],
        "id": [2**62 + 1, 2**62 + 2],
        "list": [[1], [2, 3]],
    }
    pq.write_table(pa.table(columns), HERE / "types.parquet", store_schema=False)
    rows = range(40_000)
    cycles = {"gappy": [None if row % 7 == 3 else row % 5 / 2 for row in rows], "whole": [row % 3 for row in rows]}
    cycles["word"] = [[None, "a", "b"][row % 3] for row in rows]
    schema = pa.schema([("gappy", pa.float32()), pa.field("whole", pa.int32(), nullable=False), ("word", pa.string())])
    pq.write_table(pa.table(cycles, schema), HERE / "groups.parquet", 30_000, compression="zstd", store_schema=False)


if __name__ == "__main__":
    workbooks()
    arrays()
    parquets()
