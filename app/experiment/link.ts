import { describeFailure } from "../common/errors";
import { isSpeechPreset } from "./presets";
import { type Choices, checkChoice } from "./settings";
import { SETTINGS, SETTING_NAMES, type SettingName } from "./settings-table";

export const PAGES = ["lab", "paper"] as const;
export type Page = (typeof PAGES)[number];

/** Reads `preset=classroom&hidden=512,512`. A bad parameter is reported and left out, and the rest still count. */
export function parseLink(fragment: string): { choices: Choices; problems: string[]; page?: Page } {
  const choices: Choices = {};
  const problems: string[] = [];
  const parameters = new URLSearchParams(fragment.replace(/^#/, ""));
  const page = PAGES.find((each) => each === parameters.get("page"));
  if (parameters.has("page") && !page) problems.push(`There is no page called "${parameters.get("page")}".`);
  parameters.delete("page");
  for (const [name, text] of parameters) {
    try {
      const choice = checkChoice(name, text);
      if (SETTINGS[name as SettingName].commandOnly)
        problems.push(`"${name}" is for the command line. Here, drop the file on the page.`);
      else Object.assign(choices, choice);
    } catch (error) {
      problems.push(describeFailure(error).message);
    }
  }
  if (choices.dataset === "own" && choices.preset && !isSpeechPreset(choices.preset)) {
    delete choices.preset;
    problems.push("That preset is a recipe for MNIST, and does not apply to your own data.");
  }
  return {
    choices: choices.preset || choices.dataset ? choices : { preset: "classroom", ...choices },
    problems,
    page,
  };
}

export function formatLink(choices: Choices, page: Page = "lab"): string {
  const parameters = SETTING_NAMES.flatMap((name) => {
    const text = choices[name];
    // Commas and slashes are legal in a fragment, and a link is easier to read with them.
    return text === undefined
      ? []
      : `${name}=${encodeURIComponent(text).replace(/%2C|%2F/g, decodeURIComponent)}`;
  });
  return `#${page === "lab" ? "" : `page=${page}&`}${parameters.join("&")}`;
}
