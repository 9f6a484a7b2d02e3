#!/usr/bin/env python3
"""Write the small files that crate/binary is tested on, with the programs that users' files come from.

Needs anndata and openpyxl. Run it from the top of the repository.
"""

import datetime
from pathlib import Path

import anndata
import numpy
import openpyxl
import pandas
from scipy import sparse

FOLDER = Path("crate/binary/tests/files")
GENES = ["TP53", "ACTB", "KRAS"]
VALUES = numpy.array([[1.5, 0, 3], [0, 0, 4]], dtype="float32")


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
    rows = [['A "title"'], [], ["gene", "a", "b"], ["TP53", 1.5, None], [datetime.date(2021, 9, 2), 1e-7, 2]]
    for row in rows:
        sheet.append([None, *row])
    book.save(FOLDER / "table.xlsx")
    sheet["XFD1048576"] = 1
    book.save(FOLDER / "far-corner.xlsx")


write_anndata()
write_workbooks()
