"""Writes the files beside it with the tools that users save theirs with.

It needs numpy, scipy, hdf5storage, openpyxl, pandas, pyarrow, anndata and biom-format.
"""
import datetime
import decimal
import gzip
import os

import anndata
import biom
import h5py
import hdf5storage
import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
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

frame = pd.DataFrame(
    {
        "x": [1.5, None, -2, 0.25],
        "n": pd.array([1, 2, None, 4], dtype="Int64"),
        "code": ["007", "1.10", None, "NA"],
        "dose": pd.Categorical([10, 20, 10, None]),
        "flag": pd.array([True, False, None, True], dtype="boolean"),
        "key": [2**53 + 1, 2**53 + 2, 3, 4],
        "day": [datetime.date(2024, 2, 1), datetime.date(1969, 12, 31), None, datetime.date(2024, 2, 4)],
        "when": pd.to_datetime(["2024-02-01", "1969-12-31 23:59:59.000001", None, "2024-02-04 10:30"], format="ISO8601"),
        "price": [decimal.Decimal("1.25"), None, decimal.Decimal("-3.50"), decimal.Decimal("0.00")],
        "vector": [[1.0, 2.0], [3.0, 4.0], None, [7.0, 8.0]],
        "ragged": [[1], [1, 2], [], [3]],
        "record": [{"a": n} for n in range(4)],
    },
    index=pd.Index(ids, name="sample"),
)
frame.to_parquet("frame.parquet", row_group_size=3)
frame.to_feather("frame.feather", chunksize=3)
plain = pd.DataFrame(np.tile(a, (50, 1)), columns=list("abc"))
for codec in ["zstd", "gzip", "brotli", "lz4"]:
    plain.to_parquet(f"{codec}.parquet", compression=codec)
plain.to_feather("zstd.feather", compression="zstd")
# More than one of LZ4's blocks, which refer back to each other.
pd.DataFrame({"a": np.arange(30000) % 7.0}).to_feather("blocks.feather")
with pa.ipc.new_stream("stream.arrow", pa.Schema.from_pandas(plain[:4])) as stream:
    stream.write_table(pa.Table.from_pandas(plain[:4]), max_chunksize=2)
plain[:4].set_axis(ids).to_parquet("unnamed-index.parquet")
plain[:4].set_axis(pd.RangeIndex(101, 105, name="subject")).to_parquet("range-index.parquet")
plain[:4].set_axis(pd.MultiIndex.from_product([[1, 2], [1, 2]], names=["subject", "visit"])).to_parquet("two-indexes.parquet")


def gzipped(name):
    """HDF5 pads small files to many times their content."""
    with open(name, "rb") as file, open(f"{name}.gz", "wb") as out:
        out.write(gzip.compress(file.read(), mtime=0))
    os.remove(name)


cells = anndata.AnnData(
    scipy.sparse.csr_matrix(a.astype(np.float32)),
    obs=frame[["x", "n", "code", "dose", "flag", "key"]].assign(site=pd.Categorical(["u", None, "v", "u"]), kept=a[:, 0] > 0),
    var=pd.DataFrame(index=["g1", "g2", "g3"]),
    layers={"dense": a.astype(np.int64), "by_gene": scipy.sparse.csc_matrix(a.astype(np.int32))},
    obsm={"X_pca": a[:, :2], "protein": pd.DataFrame(a[:, 1:], index=frame.index, columns=["CD3", "CD4"])},
)
cells.raw = cells
cells.write_h5ad("cells.h5ad", compression="gzip")
anndata.AnnData(a).write_h5ad("lzf.h5ad", compression="lzf")
details = [{"site": site, "pH/water": ph} for site, ph in zip(["gut", "skin", "gut", "NA"], ["6.5", "7", "", "8"])]
with h5py.File("taxa.biom", "w") as file:
    biom.Table(a.T, ["t1", "t2", "t3"], ids, sample_metadata=details).to_hdf5(file, "make.py")
for name in ["cells.h5ad", "lzf.h5ad", "taxa.biom"]:
    gzipped(name)
