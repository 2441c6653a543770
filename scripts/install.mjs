// Installs the dependencies, development ones too, unless what is installed already matches the lockfile.
// It uses nothing but Node, since it runs before anything is installed.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const packagesIn = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {});
const installed = packagesIn("node_modules/.package-lock.json");

const upToDate = Object.entries(packagesIn("package-lock.json")).every(([path, { version, optional }]) =>
  path in installed ? installed[path].version === version && existsSync(path) : path === "" || optional,
);

if (!upToDate) {
  // These flags undo what an outer `npm install --global` or NODE_ENV=production would otherwise pass down.
  const flags = "--include=dev --global=false --location=project --prefix=. --dry-run=false";
  // Standard output is left to the command that the user asked for.
  execSync(`npm ci ${flags} --ignore-scripts --no-audit --no-fund`, { stdio: ["ignore", 2, 2] });
}
