// `npm install --global <git URL>` prepares a temporary clone with --global still in force. That sets aside the
// folder being installed into, dependencies and all, for a link to the clone, and both are then deleted.
// This puts the folder back.
import { lstatSync, readdirSync, realpathSync, renameSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const {
  _PACOTE_NO_PREPARE_: preparingClone,
  npm_config_global_prefix: prefix,
  npm_package_name: name,
} = process.env;

if (preparingClone && prefix) {
  const packages = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules");
  const folder = join(packages, name);
  if (
    lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink() &&
    realpathSync(folder) === realpathSync(".")
  ) {
    const setAside = readdirSync(packages).find((entry) => entry.startsWith(`.${name}-`));
    unlinkSync(folder);
    if (setAside) renameSync(join(packages, setAside), folder);
  }
}
