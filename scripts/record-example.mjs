// Writes the saved run that a first visit shows: the classroom preset, with both baselines' scores.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import crc from "crc-32";

const PATH = "public/classroom-run.json";

function saved(method) {
  const partial = `${PATH}.${method}`;
  execFileSync(
    process.execPath,
    [
      "dist/cli/main.js",
      "run",
      "--preset",
      "classroom",
      "--backend",
      "cpu",
      "--method",
      method,
      "--save",
      partial,
    ],
    { stdio: "inherit" },
  );
  const run = JSON.parse(readFileSync(partial, "utf8"));
  rmSync(partial);
  return run;
}

const [run, linear, kernel] = ["dcca", "cca", "kcca"].map(saved);
run.methods = { ...linear.methods, kcca: { ...kernel.methods.kcca, hasWeights: false }, ...run.methods };
// The kernel's landmarks and the checkpoint would make the download eight times as large.
run.encoders = { ...linear.encoders, ...run.encoders };
run.checkpoint = { continuedAt: 0 };
run.settings.baselines = "both";
run.choices = { preset: "classroom" };
delete run.result;
delete run.checksum;
writeFileSync(PATH, `${JSON.stringify({ ...run, checksum: crc.str(JSON.stringify(run)) })}\n`);
