import { describeFailure } from "../common/errors";
import { spelledOut } from "../common/wording";
import { type Choices, checkChoice, miscounts } from "./choices";
import { SETTINGS, SETTING_NAMES, type SettingName } from "./settings-table";
import { validate } from "./validate";

/** What a link can say about the page, beside the settings. Each one's first value is its default. */
export const DISPLAY = {
  page: ["lab", "playground", "lessons", "paper"],
  lesson: [
    "by-hand",
    "algebra",
    "nonlinear",
    "kernel",
    "one-step",
    "cube-root",
    "fooling",
    "mnist",
    "clip",
    "third-view",
  ],
  present: ["no", "yes"],
  controls: ["shown", "hidden"],
} as const;
export type Display = { [Name in keyof typeof DISPLAY]: (typeof DISPLAY)[Name][number] };
const DISPLAY_NAMES = Object.keys(DISPLAY) as (keyof Display)[];

export interface Link {
  choices: Choices;
  display: Display;
  /** Tells which of the user's files the choices about data were made for. It reveals nothing of them. */
  files?: string;
  /** The controls of the Playground or of the lesson on show, which a link writes as `kernel.bandwidth=3`. */
  onPage?: Record<string, string>;
}

/** What a link calls the page, or the lesson, that it shows. */
export function placeIn({ page, lesson }: Partial<Display>): string {
  return (page === "lessons" ? lesson : page) ?? "";
}

/** Reads `preset=classroom&hidden=512,512`. A bad parameter is reported and left out, and the rest still count. */
export function parseLink(fragment: string): Link & { problems: string[] } {
  const choices: Choices = {};
  const problems: string[] = [];
  const parameters = new URLSearchParams(fragment.replace(/^#/, ""));
  if (parameters.has("lesson") && !parameters.has("page")) parameters.set("page", "lessons");
  const shown = DISPLAY_NAMES.map((name) => {
    const [values, text]: [readonly string[], string | null] = [DISPLAY[name], parameters.get(name)];
    if (text !== null && !values.includes(text))
      problems.push(`"${text}" is not a valid value for ${name}. It takes ${values.join(", ")}.`);
    parameters.delete(name);
    return [name, values.find((each) => each === text) ?? values[0]];
  });
  const [display, onPage] = [Object.fromEntries(shown) as Display, {} as Record<string, string>];
  const prefix = `${placeIn(display)}.`;
  for (const [name, text] of [...parameters].filter(([name]) => name.startsWith(prefix))) {
    onPage[name.slice(prefix.length)] = text;
    parameters.delete(name);
  }
  const files = parameters.get("files") ?? undefined;
  parameters.delete("files");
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
  for (const { setting, wording } of miscounts(choices).filter((each) => each.setting in choices)) {
    delete choices[setting];
    problems.push(spelledOut(wording));
  }
  // The form keeps choices that it hides, so only a preset that contradicts the data is a problem.
  for (const { wording } of choices.preset ? validate(choices, { names: ["preset"] }) : []) {
    delete choices.preset;
    problems.push(`The ${spelledOut(wording)}`);
  }
  return {
    choices:
      choices.preset || choices.dataset || choices.view ? choices : { preset: "classroom", ...choices },
    files,
    problems,
    display,
    onPage,
  };
}

export function formatLink(
  choices: Choices,
  display: Partial<Display> = {},
  files?: string,
  onPage: Link["onPage"] = {},
): string {
  const shown = DISPLAY_NAMES.filter((name) =>
    name === "lesson" ? display.page === "lessons" : (display[name] ?? DISPLAY[name][0]) !== DISPLAY[name][0],
  );
  // Commas and slashes are legal in a fragment, and a link is easier to read with them.
  const encoded = (text: string) => encodeURIComponent(text).replace(/%2C|%2F/g, decodeURIComponent);
  const parameters = [
    ...Object.entries(onPage).map(([name, text]) => `${placeIn(display)}.${encoded(name)}=${encoded(text)}`),
    ...SETTING_NAMES.flatMap((name) =>
      choices[name] === undefined ? [] : `${name}=${encoded(choices[name])}`,
    ),
  ];
  if (files && choices.dataset === "own") parameters.push(`files=${encodeURIComponent(files)}`);
  return `#${[...shown.map((name) => `${name}=${display[name]}`), ...parameters].join("&")}`;
}
