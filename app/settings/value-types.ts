import { formatCount } from "../common/format";
import type { HiddenLayer } from "../common/hidden-layers";
import { joinViews, MOST_VIEWS, type Views } from "../common/views";

/** How one kind of value is written in a link, a flag or a form field. */
export interface ValueType<T> {
  /** Finishes the sentence "It takes …". */
  expects: string;
  /** Undefined for text that is not such a value. */
  parse(text: string): T | undefined;
  format(value: T): string;
  choices?: readonly string[];
  /** For a value of each view: the type of one. */
  each?: Omit<ValueType<unknown>, "format">;
}

const lettersOf = (text: string) => text.toLowerCase().replace(/[\s–-]/g, "");

/** Case and dashes do not count, so ReLU and L-BFGS can be written as the page spells them. */
export function choice<const T extends string>(choices: readonly T[]): ValueType<T> {
  return {
    expects: choices.length > 1 ? `${choices.slice(0, -1).join(", ")} or ${choices.at(-1)}` : choices[0],
    parse: (text) => choices.find((each) => lettersOf(each) === lettersOf(text)),
    format: String,
    choices,
  };
}

export function decimal(least: number, most: number): ValueType<number> {
  return {
    expects: `a number from ${least} to ${most > 1e12 ? most : formatCount(most)}`,
    parse(text) {
      const value = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : NaN;
      return value >= least && value <= most ? value : undefined;
    },
    format: String,
  };
}

export function whole(least: number, most: number): ValueType<number> {
  return {
    expects: `a whole number from ${least} to ${formatCount(most)}`,
    parse(text) {
      const value = decimal(least, most).parse(text);
      return Number.isInteger(value) ? value : undefined;
    },
    format: String,
  };
}

export function odd(most: number): ValueType<number> {
  return {
    expects: `an odd number from 1 to ${most}`,
    parse: (text) => [whole(1, most).parse(text)].find((value) => value !== undefined && value % 2 === 1),
    format: String,
  };
}

/** PowerShell passes 64,64 on as 64 64. */
const BETWEEN_WIDTHS = /\s*,\s*|\s+/;

export function widths(widest: number, deepest: number): ValueType<number[]> {
  return {
    expects: `up to ${deepest} widths from 1 to ${formatCount(widest)} separated by commas, or none`,
    parse(text) {
      if (text === "none") return [];
      const values = text.split(BETWEEN_WIDTHS).map((part) => whole(1, widest).parse(part));
      return values.length <= deepest && values.every((value) => value !== undefined) ? values : undefined;
    },
    format: (values) => values.join(",") || "none",
  };
}

/** As `widths`, and the first may be convolutions. */
export function hiddenLayers(widest: number, deepest: number): ValueType<HiddenLayer[]> {
  const plain = widths(widest, deepest);
  return {
    expects: `${plain.expects}. For pictures, the first may be convolutions, as in c16,c32,256`,
    parse(text) {
      const parts = text.split(BETWEEN_WIDTHS);
      const count = [...parts, ""].findIndex((part) => !/^c\d/i.test(part));
      const sizes = plain.parse(parts.map((part, l) => part.slice(l < count ? 1 : 0)).join());
      return sizes?.map((size, l) => (l < count ? (`c${size}` as const) : size));
    },
    format: (layers) => layers.join(",") || "none",
  };
}

/** The parts of a text between its slashes. A slash within quotes is part of a name. */
export function splitViews(text: string): string[] {
  return Array.from(`/${text}`.matchAll(/\/((?:"(?:[^"]|"")*"|[^/])*)/g), ([, part]) => part.trim());
}

/** It parses as many values as are written. They are fitted to the number of views when the settings are resolved. */
export function perView<T>(type: ValueType<T>): ValueType<Views<T>> {
  return {
    expects: `${type.expects}; one value for all the views, or one for each, as first/second`,
    each: type,
    parse(text) {
      const values = splitViews(text).map((part) => type.parse(part));
      return values.length <= MOST_VIEWS && values.every((value) => value !== undefined) ? values : undefined;
    },
    format: (values) => joinViews(values.map((value) => type.format(value))),
  };
}

export function text(expects: string): ValueType<string> {
  return { expects, parse: (given) => given, format: (value) => value };
}

export function percentages(): ValueType<number[] | "auto"> {
  return {
    expects: "three percentages that add up to 100, such as 60/20/20, or auto",
    parse(given) {
      if (given === "auto") return given;
      const shares = given.split("/").map((part) => decimal(0, 100).parse(part.trim()) ?? NaN);
      return shares.length === 3 && Math.abs(shares[0] + shares[1] + shares[2] - 100) < 1e-9
        ? shares
        : undefined;
    },
    format: (value) => (value === "auto" ? value : value.join("/")),
  };
}

export function orAuto<T>(type: ValueType<T>): ValueType<T | "auto"> {
  return {
    expects: `${type.expects}, or auto`,
    parse: (given) => (given === "auto" ? given : type.parse(given)),
    format: (value) => (value === "auto" ? "auto" : type.format(value)),
  };
}
