import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

/** A folder of app/ imports only from those before it here. */
const LAYERS = [
  "common",
  "math",
  "backend",
  "optimize",
  "statistics",
  "settings",
  "data",
  "models",
  "methods",
  "run",
  "analysis",
  "saving",
  "study",
  "hosts",
  "library",
  "worker",
  "ui",
  "cli",
];

function layerRules(layer, index) {
  const later = LAYERS.slice(index + 1);
  const forbidden = [
    later.length > 0 && {
      regex: `^(\\.\\./)+(${later.join("|")})/`,
      message: "That folder is a later layer.",
    },
    layer !== "ui" && { regex: "^(react|recharts|zustand)|^(\\.\\./)+ui/", message: "Only ui/ knows React." },
    layer !== "cli" && { regex: "^(node:|webgpu$)", message: "Only cli/, and files named node*, know Node." },
  ];
  const unknownGlobals = [layer !== "ui" && ["document", "window"], layer !== "cli" && ["process", "Buffer"]];
  return {
    files: [`app/${layer}/**`],
    ignores: ["**/*.test.ts", "app/{hosts,library}/node*.ts"],
    rules: {
      "no-restricted-imports": ["error", { patterns: forbidden.filter(Boolean) }],
      "no-restricted-globals": ["error", ...unknownGlobals.filter(Boolean).flat()],
    },
  };
}

export default defineConfig(
  { ignores: ["dist", "test-results"] },
  js.configs.recommended,
  typescript.configs.recommended,
  { files: ["**/*.{js,mjs}"], languageOptions: { globals: globals.node } },
  { files: ["scripts/test-firefox.mjs"], languageOptions: { globals: globals.browser } },
  {
    files: ["app/**/*.{ts,tsx}"],
    ignores: ["**/*.test.ts"],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/no-floating-promises": "error", "no-duplicate-imports": "error" },
  },
  { files: ["app/ui/**"], extends: [reactHooks.configs.flat.recommended] },
  LAYERS.map(layerRules),
);
