#!/usr/bin/env python3
"""Write the small files that crate/binary is tested on, with the programs that users' files come from.

Needs anndata, openpyxl, xlwt, odfpy and pyxlsbwriter. Run it from the top of the repository.
"""

import datetime
from pathlib import Path

import anndata
import numpy
import openpyxl
import pandas
import pyxlsbwriter
import xlwt
from scipy import sparse

FOLDER = Path("crate/binary/tests/files")
GENES = ["TP53", "ACTB", "KRAS"]
VALUES = numpy.array([[1.5, 0, 3], [0, 0, 4]], dtype="float32")
ROWS = [['A "title"'], [], ["gene", "a", "b"], ["TP53", 1.5, None], [datetime.date(2021, 9, 2), 1e-7, 2]]


def write_anndata() -> None:
    obs = pandas.DataFrame(
        {"cluster": pandas.Categorical(["T", None]), "depth": numpy.float32([0.1, 2]), "kept": [True, False]},
        index=["a", "b"],
    )
    var = pandas.DataFrame({"gene_ids": ["7157", "60", "3845"]}, index=GENES)
    for name, store in {"dense": numpy.array, "csr": sparse.csr_matrix, "csc": sparse.csc_matrix}.items():
        anndata.AnnData(store(VALUES), obs=obs, var=var).write_h5ad(FOLDER / f"{name}.h5ad", compression="gzip")


def write_workbooks() -> None:
    book = openpyxl.Workbook()
    book.active.append(["Notes come first."])
    sheet = book.create_sheet("data")
    for row in ROWS:
        sheet.append([None, *row])
    book.save(FOLDER / "table.xlsx")
    sheet["XFD1048576"] = 1
    book.save(FOLDER / "far-corner.xlsx")


def write_other_workbooks() -> None:
    pandas.DataFrame(ROWS).to_excel(FOLDER / "table.ods", engine="odf", header=False, index=False, startcol=1)
    with pyxlsbwriter.XlsbWriter(str(FOLDER / "table.xlsb")) as binary:
        binary.add_sheet("data")
        binary.write_sheet([row + [None] * (3 - len(row)) for row in ROWS[2:]])
    book = xlwt.Workbook()
    sheet, date = book.add_sheet("data"), xlwt.easyxf(num_format_str="D-MMM")
    for line, row in enumerate(ROWS):
        for column, cell in enumerate(row, start=1):
            sheet.write(line, column, cell, date if isinstance(cell, datetime.date) else xlwt.Style.default_style)
    book.save(FOLDER / "table.xls")


write_anndata()
write_workbooks()
write_other_workbooks()
