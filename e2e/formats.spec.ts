import { resolve } from "node:path";
import { expect } from "@playwright/test";
import { test } from "./fixtures";

for (const format of ["parquet", "feather", "h5ad", "biom"])
  test(`a dropped .${format} file is joined to a CSV by its ids`, async ({ lab }) => {
    await lab.open("");
    await lab.drop([`a.${format}`, "b.csv"].map((name) => resolve("tests/cases", format, name)));
    await expect(lab.card("What will be used")).toContainText("36 pairs, 5 and 4 features");
    await expect(lab.card("What will be used")).toContainText("Rows are joined on");
  });
