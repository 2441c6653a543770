import type { MethodName } from "../../methods/registry";
import { Select } from "../parts/Select";
import { sampleName, SampleView } from "./Thumbnail";
import { useMatches } from "./use-matches";
import { useViewNames } from "./use-view-names";

/** Cross-view retrieval for rows of a table. */
export function Partners({ method }: { method: MethodName }) {
  const { view, gallery, query, partners, pick, swap } = useMatches(method);
  const viewNames = useViewNames().names;
  const names = new Map(gallery.map((sample) => [sample.key, sampleName(sample)]));
  return (
    <section className="card partners" aria-label="Nearest partners">
      <div className="spread">
        <h2>Nearest partners</h2>
        <button className="quiet" title="Search from another view" onClick={swap}>
          {" "}
          {viewNames.length > 2 ? "Next view" : "Swap"}
        </button>
      </div>
      <p className="note">
        These rows of {viewNames.length > 2 ? "the other views" : viewNames[1 - view]} best fit this sample's
        row of {viewNames[view]}. Its true partner is outlined, if it is among them.
      </p>
      <div className="asked stack">
        <Select
          label="Sample"
          values={[...names.keys()]}
          value={query?.key ?? -1}
          onChange={pick}
          titleOf={(key) => names.get(key)!}
        />
        <ol>
          {partners.map((partner) => (
            <li key={partner.key} className={partner.key === query?.key ? "own" : undefined}>
              <SampleView sample={partner} />
            </li>
          ))}
        </ol>
      </div>
    </section>
  );
}
