import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { commandFor } from "./command-line";

test("a shell reads users' names in the command as plain text", () => {
  const [file, column] = ["it's $(echo a) `b`; *.csv", '--"x" & y'];
  const command = commandFor({ dataset: "own", "id-column": column }, { x: file });
  const words = execFileSync("sh", ["-c", command.replace("dcca-lab", "printf '%s\\n'")], {
    encoding: "utf8",
  });
  expect(words.trimEnd().split("\n")).toEqual(["run", "--x", file, `--id-column=${column}`]);
});
