import { parse } from "shell-quote";
import { expect, test } from "vitest";
import { commandFor } from "./command-line";

test("a shell reads users' names in the command as plain text", () => {
  const [file, column] = ["it's $(echo a) `b`; *.csv", '--"x" & y'];
  const command = commandFor({ dataset: "own", "id-column": column }, { x: file });
  expect(parse(command, () => "expanded")).toEqual(["dcca-lab", "run", "--x", file, `--id-column=${column}`]);
});

test("lists and names with spaces get the quotes that Windows shells share", () => {
  expect(commandFor({ hidden: "64,64", "id-column": "sample id" })).toBe(
    'dcca-lab run --hidden "64,64" --id-column "sample id"',
  );
});
