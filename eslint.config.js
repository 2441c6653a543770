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
  "figures",
  "report",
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
    layer !== "ui" && { regex: "^(recharts|zustand)|^(\\.\\./)+ui/", message: "That is for the page alone." },
    !["figures", "report", "ui"].includes(layer) && {
      regex: "^react",
      message: "Only figures/, report/ and ui/ know React.",
    },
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

/** `const [a, b] = views` type-checks however many views there are, and drops all but two. */
const wholeViews = {
  create: (context) => ({
    ArrayPattern(node) {
      const type = context.sourceCode.parserServices.getTypeAtLocation(node).getNonNullableType();
      if (
        type.symbol?.name === "Views" &&
        node.elements.length === 2 &&
        node.elements[1]?.type !== "RestElement"
      )
        context.report({
          node,
          message: "There may be more than two views. Map over them, or choose with twoOf.",
        });
    },
  }),
};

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
    plugins: { lab: { rules: { "whole-views": wholeViews } } },
    rules: {
      "@typescript-eslint/no-floating-promises": "error",
      "no-duplicate-imports": "error",
      "lab/whole-views": "error",
    },
  },
  { files: ["app/ui/**"], extends: [reactHooks.configs.flat.recommended] },
  LAYERS.map(layerRules),
);
