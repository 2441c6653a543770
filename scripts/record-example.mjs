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
const { state } = run;
Object.assign(state.report, { linear: linear.state.report.linear, kernel: kernel.state.report.kernel });
state.encoders.cca = linear.state.encoders.cca;
run.settings.baselines = "both";
run.choices = { preset: "classroom" };
// The kernel's landmarks and the checkpoint would make the download eight times as large.
delete state.kept;
delete run.checksum;
writeFileSync(PATH, `${JSON.stringify({ ...run, checksum: crc.str(JSON.stringify(run)) })}\n`);
