export type Constants = Record<string, number | boolean>;

/** A shader's final text. WGSL's own `override` cannot size an array in a function, so constants go in as text. */
export function specialise(source: string, constants: Constants): string {
  const declarations = Object.entries(constants).map(
    ([name, value]) => `const ${name} = ${typeof value === "number" ? `${value}u` : value};\n`,
  );
  return declarations.join("") + unroll(source, constants);
}

const MARKED_LOOP = /^( *)for \(var (\w+) = 0u; \2 < (\w+); \2\+\+\) \{ \/\/ unroll\r?\n([^]*?)^\1\}/gm;

/** WGSL has no unroll attribute, and an array stays in registers only if every index into it is a constant. */
function unroll(source: string, constants: Constants): string {
  return source.replace(MARKED_LOOP, (_, _indent: string, name: string, bound: string, body: string) => {
    const length = Number(constants[bound] ?? parseInt(bound));
    const inner = unroll(body, constants);
    return Array.from({ length }, (_, index) => `{ const ${name} = ${index}u;\n${inner}}`).join("\n");
  });
}
