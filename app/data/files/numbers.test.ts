import { expect, test } from "vitest";
import { Random } from "../../math/random";
import { parseNumber } from "./numbers";

test("decimals of any length round just as the language rounds them", () => {
  const random = new Random(1);
  const digits = (count) => Array.from({ length: count }, () => random.below(10)).join("");
  for (let trial = 0; trial < 5000; trial++) {
    const text = `${trial % 2 ? "-" : ""}${digits(1 + random.below(9))}.${digits(random.below(12))}`;
    expect(parseNumber(text, "point")).toBe(Number(text));
    expect(parseNumber(text.replace(".", ","), "comma")).toBe(Number(text));
  }
});

test.each(["", "-", ".", "-.", "1.2.3", "1-2", "--1", "0x10", "1e", "Infinity"])(
  "%j is no number",
  (text) => {
    expect(parseNumber(text, "point")).toBeNaN();
  },
);
