import { counted } from "../../common/format";
import { builtInOf } from "../../data/sets/registry";
import { METHODS } from "../../methods/registry";
import { viewKeysOf } from "../../run/choices";
import { useLinkTo } from "../form-store";
import { useShownRuns } from "./use-shown-runs";

/** What the screen shows, for someone who has never seen it. */
export function Intro() {
  const { settings } = useShownRuns();
  const linkTo = useLinkTo();
  const set = builtInOf(settings);
  if (!set) return null;
  return (
    <p className="intro">
      {METHODS[settings.method].summary(set.views?.each ?? "view", viewKeysOf(settings).length)} The score
      adds up {counted(settings.k, "correlation")}, so {settings.k} would be perfect.{" "}
      <span className="more note">
        CCA is canonical correlation analysis. Dev and test rows are never trained on: dev rows guide choices,
        and test rows give the final score. <b>New here?</b> Watch it learn in the{" "}
        <a href={linkTo({ page: "playground" })}>Playground</a>, or take the{" "}
        <a href={linkTo({ page: "lessons" })}>lessons</a>.
      </span>
    </p>
  );
}
