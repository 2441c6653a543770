import { describeFailure } from "../common/errors";
import { type Choices, checkChoice } from "./settings";
import { SETTING_NAMES } from "./settings-table";

/** Reads `preset=classroom&hidden=512,512`. A bad parameter is reported and left out, and the rest still count. */
export function parseLink(fragment: string): { choices: Choices; problems: string[] } {
  const choices: Choices = {};
  const problems: string[] = [];
  for (const [name, text] of new URLSearchParams(fragment.replace(/^#/, ""))) {
    try {
      Object.assign(choices, checkChoice(name, text));
    } catch (error) {
      problems.push(describeFailure(error).message);
    }
  }
  return {
    choices: choices.preset || choices.dataset ? choices : { preset: "classroom", ...choices },
    problems,
  };
}

export function formatLink(choices: Choices): string {
  const parameters = SETTING_NAMES.flatMap((name) => {
    const text = choices[name];
    // Commas and slashes are legal in a fragment, and a link is easier to read with them.
    return text === undefined
      ? []
      : `${name}=${encodeURIComponent(text).replace(/%2C|%2F/g, decodeURIComponent)}`;
  });
  return `#${parameters.join("&")}`;
}
