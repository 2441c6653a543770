"""Writes the files beside it with the tools that users save theirs with: numpy, scipy, hdf5storage and openpyxl."""
import datetime
import os

import hdf5storage
import numpy as np
import openpyxl
import scipy.io
import scipy.sparse

os.chdir(os.path.dirname(os.path.abspath(__file__)))
a = np.array([[1, 0, 3], [0, 5, 6], [7, 0, 0], [10, 11, 0]], dtype=float)
images = np.arange(2 * 3 * 4, dtype=np.uint8).reshape(2, 3, 4)
ids = ["m1", "m2", "é3", "m4"]

np.savez_compressed(
    "arrays.npz",
    half=a.astype(np.float16),
    extended=a.astype(np.longdouble),
    fortran=np.asfortranarray(a.astype(">i4")),
    flags=a > 0,
    images=np.asfortranarray(images),
    ids=np.array(ids),
    waves=a.astype(complex),
    objects=a.astype(object),
)

views = np.empty((1, 2), dtype=object)
views[0, 0], views[0, 1] = a, 2 * a
variables = {
    "X": views,
    "study": {"first": a.astype(np.int16), "inner": {"second": a.astype(np.float32)}},
    "images": images,
    "ids": np.array(ids, dtype=object),
    "waves": a + 1j,
}
scipy.io.savemat("version-5.mat", {**variables, "S": scipy.sparse.csc_matrix(a)}, do_compression=True)

if os.path.exists("version-7.3.mat"):
    os.remove("version-7.3.mat")
hdf5storage.savemat("version-7.3.mat", variables, store_python_metadata=False)
with hdf5storage.h5py.File("version-7.3.mat", "a") as file:
    sparse, group = scipy.sparse.csc_matrix(a), file.create_group("S")
    group.attrs["MATLAB_class"], group.attrs["MATLAB_sparse"] = np.bytes_("double"), np.uint64(4)
    group["data"], group["ir"], group["jc"] = sparse.data, sparse.indices.astype("u8"), sparse.indptr.astype("u8")

book = openpyxl.Workbook()
book.active.title = "Plain"
for row in [["a", "b", "c"], *a.tolist()]:
    book.active.append(row)
untidy = book.create_sheet("Untidy")
for row in [
    ["Results, spring term"],
    [],
    ["id", "day", "a", "b", "c"],
    ["007", datetime.date(2024, 2, 1), 1, " 0.5", 3],
    ["008", datetime.date(2024, 2, 2), None, 5, "#N/A"],
    ["009", datetime.date(2024, 2, 3), 7, 0, 0],
    ["010", datetime.date(2024, 2, 4), 10, 11, 0],
]:
    untidy.append(row)
book.create_sheet("Empty")
book.save("book.xlsx")

book = openpyxl.Workbook()
book.active.append(["The measurements are on the next sheet."])
measured = book.create_sheet("Data")
for row in [["a", "b"], *([n, n * n] for n in range(6))]:
    measured.append(row)
book.save("with-read-me.xlsx")

book = openpyxl.Workbook()
sheet = book.active
sheet.title = "R&D"
sheet.append(["Field trial"])
sheet.append(["when", "plot", "Weather"])
sheet.append([None, None, "rain", "sun"])
for n in range(8):
    sheet.append([datetime.datetime(2025, 6, n + 1, n, 30), {0: "north", 4: "south"}.get(n), 3 * n * n, n % 3])
for cells in ["A1:D1", "A2:A3", "B2:B3", "C2:D2", "B4:B7", "B8:B11"]:
    sheet.merge_cells(cells)
book.save("merged.xlsx")
