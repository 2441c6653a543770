/** Finds the Chrome or Chromium that tests and benchmarks run in. */
import { execSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { chromium } from "@playwright/test";

const NAMES = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "chrome",
  "chrome.exe",
];

const USUAL_PLACES = [
  "/opt/google/chrome/chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  ...[process.env.PROGRAMFILES, process.env["PROGRAMFILES(X86)"], process.env.LOCALAPPDATA].flatMap(
    (folder) => (folder ? join(folder, "Google/Chrome/Application/chrome.exe") : []),
  ),
];

/** Without the first flag, Chromium offers no adapter on a computer that has no GPU. */
export const BROWSER_FLAGS = ["--enable-unsafe-webgpu", "--disable-quic"];

function findBrowser(): string | undefined {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)));
  return [...onPath, ...USUAL_PLACES, chromium.executablePath()].find((path) => existsSync(path));
}

function installBrowser(): void {
  const debian =
    existsSync("/etc/os-release") && /^ID=debian$/m.test(readFileSync("/etc/os-release", "utf8"));
  const command =
    debian && process.getuid?.() === 0
      ? "apt-get update && apt-get install --yes --no-install-recommends chromium"
      : "npx playwright install chromium";
  console.error(`No Chrome or Chromium was found. Running: ${command}`);
  execSync(command, { stdio: ["ignore", 2, 2], env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
}

export function browserPath(): string {
  const chosen = process.env.CHROME_PATH;
  if (chosen && !existsSync(chosen)) throw new Error(`CHROME_PATH is ${chosen}, which does not exist.`);
  if (!chosen && !findBrowser()) installBrowser();
  const path = chosen || findBrowser();
  if (!path) throw new Error("No browser could be installed. Install Chrome, or name one in CHROME_PATH.");
  return path;
}

/**
 * On Linux, the environment that lends Dawn the browser's software Vulkan driver, so that tests in Node need no
 * GPU. A driver that VK_ICD_FILENAMES already names is kept.
 */
export function vulkanEnvironment(): Record<string, string> {
  const driver = "vk_swiftshader_icd.json";
  const folders = [dirname(realpathSync(browserPath())), "/usr/lib/chromium", "/usr/lib64/chromium-browser"];
  const folder = folders.find((each) => existsSync(join(each, driver)));
  if (process.platform !== "linux" || !folder) return {};
  return {
    VK_ICD_FILENAMES: process.env.VK_ICD_FILENAMES ?? join(folder, driver),
    LD_LIBRARY_PATH: [process.env.LD_LIBRARY_PATH, folder].filter(Boolean).join(delimiter),
  };
}
