/** Prose in which the settings stand apart, so that each front end can call them what its user sees. */
export type Wording = string | (string | Mention)[];

export interface Mention {
  setting: string;
  /** Some settings are not "set" in the page, but chosen in a menu, so the verb belongs to the mention. */
  verb?: "set" | "Set";
}

export const mention = (setting: string, verb?: Mention["verb"]): Mention => ({ setting, verb });

/** A template whose values may be mentions, or other wordings. */
export function say(texts: TemplateStringsArray, ...values: (Wording | Mention | number)[]): Wording {
  const parts = values.map((value) => (typeof value === "number" ? String(value) : value));
  return texts.flatMap((text, index) => [text, parts[index] ?? []].flat());
}

const asFlag = ({ setting, verb }: Mention) => (verb ? `${verb} ${setting}` : setting);

/** By default, a setting has the name that the command's flags, the link and the library give it. */
export function spelledOut(wording: Wording, name = asFlag): string {
  return [wording]
    .flat()
    .map((part) => (typeof part === "string" ? part : name(part)))
    .join("");
}
