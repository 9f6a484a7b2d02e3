#!/usr/bin/env python3
"""Write the small files that crate/binary is tested on, with the programs that users' files come from.

Needs anndata, openpyxl, xlwt, odfpy and pyxlsbwriter. Run it from the top of the repository.
"""

import datetime
from pathlib import Path

import anndata
import h5py
import numpy
import openpyxl
import pandas
import pyxlsbwriter
import xlwt
from odf.opendocument import load
from odf.table import TableRow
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


def write_layers() -> None:
    """As scanpy leaves a file: X scaled, counts of the variable genes only, and every gene in raw."""
    cells = anndata.AnnData(sparse.csr_matrix(VALUES), {"obs_names": ["a", "b"]}, {"var_names": GENES})
    cells.raw = cells
    cells = cells[:, ["KRAS"]].copy()
    cells.X = numpy.float32([[-1], [1]])
    cells.layers["counts"] = numpy.int32([[7], [9]])
    cells.obsm["X_pca"], cells.obsm["X_umap"] = numpy.ones((2, 3)), numpy.float32([[1, 2], [3, 4]])
    cells.write_h5ad(FOLDER / "layers.h5ad")


def write_cell_ranger() -> None:
    """300 cells in chunks of 64 values. Feature f of cell c is (c + f) mod 4, and the second feature is an antibody."""
    counts = sparse.csr_matrix(numpy.add.outer(range(300), range(4)) % 4)
    filters = {"gzip": {"compression": "gzip", "shuffle": True}, "plain": {}, "lzf": {"compression": "lzf"}}
    for name, options in filters.items():
        with h5py.File(FOLDER / f"10x-{name}.h5", "w") as file:
            for part, kind in {"data": "i4", "indices": "i8", "indptr": "i8"}.items():
                file.create_dataset(f"matrix/{part}", data=getattr(counts, part), dtype=kind, chunks=(64,), **options)
            file["matrix/barcodes"] = numpy.bytes_([f"cell{number}" for number in range(300)])
            file["matrix/features/name"] = numpy.bytes_(["TP53", "CD3", "ACTB", "KRAS"])
            file["matrix/features/id"] = numpy.bytes_(["7157", "CD3", "60", "3845"])
            file["matrix/features/feature_type"] = numpy.bytes_(["Gene Expression", "Antibody Capture"] + 2 * ["Gene Expression"])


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


def write_antibodies() -> None:
    var = pandas.DataFrame({"feature_types": ["Gene Expression", "Antibody Capture", "Gene Expression"]}, index=GENES)
    rows = sparse.csr_matrix(VALUES)
    # SciPy does not convert to half precision, but stores it.
    rows.data = rows.data.astype("float16")
    for name, values in {"dense": VALUES.astype("float16"), "csr": rows}.items():
        data = anndata.AnnData(values, obs=pandas.DataFrame(index=["a", "b"]), var=var)
        data.write_h5ad(FOLDER / f"antibodies-{name}.h5ad", compression="gzip")


def write_formatted_workbooks() -> None:
    """A merged title, a column of merged groups, and a hidden fifth row."""
    index = pandas.MultiIndex.from_arrays([["up", "up", "down", "down"], [*GENES, "MYC"]], names=["group", "gene"])
    table = pandas.DataFrame({"fold": [2, 3, 0.5, 0.2]}, index=index)
    with pandas.ExcelWriter(FOLDER / "formatted.xlsx", engine="openpyxl") as writer:
        table.to_excel(writer, sheet_name="R&D", startrow=1)
        sheet = writer.sheets["R&D"]
        sheet["A1"] = "A title"
        sheet.merge_cells("A1:C1")
        sheet.row_dimensions[5].hidden = True
    table.to_excel(FOLDER / "formatted.ods", engine="odf", sheet_name="R&D")
    document = load(FOLDER / "formatted.ods")
    document.getElementsByType(TableRow)[3].setAttribute("visibility", "filter")
    document.save(FOLDER / "formatted.ods")
    book = xlwt.Workbook()
    sheet = book.add_sheet("R&D")
    for line, gene in enumerate(["gene", *GENES, "MYC"]):
        sheet.write(line, 0, gene)
    for first, last, group in [(0, 0, "group"), (1, 2, "up"), (3, 4, "down")]:
        sheet.write_merge(first, last, 1, 1, group)
    book.save(FOLDER / "formatted.xls")


write_anndata()
write_antibodies()
write_formatted_workbooks()
write_layers()
write_cell_ranger()
write_workbooks()
write_other_workbooks()
