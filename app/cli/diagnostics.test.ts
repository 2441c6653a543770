import { readdirSync, readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { host } from "../../tests/backends";
import { csv } from "../../tests/file-writers";
import { linkedRows, named } from "../../tests/simulated-studies";
import { filesOnDisk, runOn } from "../../tests/user-files";
import { mention, say, spelledOut } from "../common/wording";
import { inPageWords } from "../figures/in-page-words";
import { runCommand } from "./study-commands";

const [X, Y] = linkedRows(1, 80, [3, 3]);

test("the JSON gives each note, warning and question as data, and as the released sentences", async () => {
  const x = X.map((cells, row) => [...cells.with(0, row === 5 ? -999 : cells[0]), 7]);
  const y = Y.map((cells, row) => [...cells, X[row][1]]);
  const { diagnostics, notes, warnings } = await runOn({ x: csv(named("a", x)), y: csv(named("b", y)) });
  expect(diagnostics).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ code: "constant-columns", severity: "note", view: "x", columns: ["a4"] }),
      expect.objectContaining({ code: "column-in-both-views", severity: "warning", column: "a2" }),
      expect.objectContaining({
        code: "missing-code",
        severity: "question",
        answers: [expect.anything(), expect.anything()],
      }),
    ]),
  );
  expect(diagnostics.map(({ message }) => message)).toEqual([...warnings, ...notes]);
});

test("a flag that is given twice gets a warning that names what was ignored", async () => {
  const said = vi.spyOn(console, "error").mockImplementation(() => {});
  const paths = filesOnDisk({ "a.csv": csv(Y), "b.csv": csv(X), "c.csv": csv(Y) });
  const flags = [
    "--x",
    paths["a.csv"],
    "--x",
    paths["b.csv"],
    "--y",
    paths["c.csv"],
    "--backend=cpu",
    "--json",
  ];
  const { diagnostics } = JSON.parse(await runCommand(flags, host));
  expect(diagnostics[0]).toMatchObject({
    code: "repeated-flag",
    severity: "warning",
    ignored: paths["a.csv"],
  });
  expect(said.mock.calls.join()).toContain("a.csv is ignored");
});

test("each front end names a setting its own way, and leaves a user's text alone", () => {
  const wording = say`${"set id-column.csv"} is odd. ${mention("id-column", "Set")}, or ${mention("header", "set")}.`;
  expect([spelledOut(wording), inPageWords(wording)]).toEqual([
    "set id-column.csv is odd. Set id-column, or set header.",
    "set id-column.csv is odd. Give a column the role “Id”, or set “Header row”.",
  ]);
});

test("the manual lists every code, and no other", () => {
  const source = readdirSync("app", { recursive: true })
    .filter((name) => /(?<!\.test)\.ts$/.test(name))
    .map((name) => readFileSync(`app/${name}`, "utf8"))
    .join("");
  const used = source.matchAll(/\b(?:note|warning|question|unused)\)?\(\s*"([a-z0-9-]+)"/g);
  const listed = Array.from(
    readFileSync("docs/diagnostics.md", "utf8").matchAll(/^- `([a-z0-9-]+)`/gm),
    ([, code]) => code,
  );
  expect(listed).toEqual(expect.arrayContaining(Array.from(used, ([, code]) => code)));
  expect(listed.filter((code) => !source.includes(`"${code}"`))).toEqual([]);
});
