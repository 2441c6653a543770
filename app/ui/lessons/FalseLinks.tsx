/** Lesson 7's scenes in which held-out rows agree too, although the views have no link. */

import { useEffect, useMemo, useState, type ReactNode } from "react";
import { standsOut } from "../../analysis/verdict/chance";
import type { Verdict } from "../../analysis/verdict/verdict";
import { describeFailure } from "../../common/errors";
import { batches, seriesPair, type Simulation } from "../../data/simulated/false-links";
import { steps } from "../../figures/axis";
import { Random } from "../../math/random";
import type { Choices } from "../../run/choices";
import { engine } from "../engine-client";
import { Panel, Totals, useControl } from "./parts";

const DRAWS = steps(1, 1000);

const walks = (random: Random) => seriesPair(random, 1);

export function RandomWalks() {
  return (
    <FalseLink
      simulate={walks}
      naive={{ title: "With the rows shuffled into splits", choices: { order: "none" } }}
      sound={{ title: "With the rows kept in time order", choices: { order: "time" } }}
      moral="Each view is five random walks, drawn with no regard to the other. A shuffled test row has its neighbours in time among the training rows, so it is not new. Test on a later stretch, and compare only the steps."
    >
      {(rows, view) => {
        const reach = Math.max(...rows.flat().map(Math.abs));
        return rows[0].map((_, col) => (
          <polyline
            key={col}
            fill="none"
            stroke={`var(--view-${view + 1})`}
            strokeWidth={0.5}
            points={rows.map((row, t) => [(100 * t) / rows.length, 50 - (48 * row[col]) / reach]).join(" ")}
          />
        ));
      }}
    </FalseLink>
  );
}

const [BATCHES, BATCH_SIZE] = [6, 40];
const inBatches = (random: Random) => batches(random, BATCHES, BATCH_SIZE);

export function BatchEffect() {
  return (
    <FalseLink
      simulate={inBatches}
      naive={{ title: "With the batches ignored", choices: { order: "none", accept: "batch" } }}
      sound={{ title: "With the batch as a covariate", choices: { covariates: "batch" } }}
      moral="The samples were measured in six batches, shown in colours, and each batch shifts both views. CCA finds the batch, and that carries over to new rows. Take the batch out, and re-pair rows only within it."
    >
      {(rows) =>
        rows.map(([x, y], row) => (
          <circle
            key={row}
            cx={50 + 6 * x}
            cy={50 - 6 * y}
            r={1}
            fill={`var(--label-${Math.floor(row / BATCH_SIZE)})`}
          />
        ))
      }
    </FalseLink>
  );
}

interface Analysis {
  title: string;
  choices: Choices;
}

interface FalseLinkProps {
  simulate(random: Random): Simulation;
  naive: Analysis;
  sound: Analysis;
  moral: string;
  /** Draws a view in a square of side 100. */
  children(rows: number[][], view: number): ReactNode;
}

function FalseLink({ simulate, naive, sound, moral, children }: FalseLinkProps) {
  const [seed, setSeed] = useControl("draw", DRAWS, 1);
  const simulation = useMemo(() => simulate(new Random(seed)), [simulate, seed]);
  return (
    <>
      {[simulation.x, simulation.y].map((rows, view) => (
        <Panel key={view} title={`View ${view + 1}`}>
          <svg className="plane" viewBox="0 0 100 100" role="img" aria-label={`The rows of view ${view + 1}`}>
            {children(rows, view)}
          </svg>
        </Panel>
      ))}
      <div className="stacked">
        <Outcome simulation={simulation} {...naive} />
        <Outcome simulation={simulation} {...sound} />
      </div>
      <p className="wide">
        {moral} <button onClick={() => setSeed(seed + 1)}>Draw new data</button>
      </p>
    </>
  );
}

function Outcome({ simulation, title, choices }: Analysis & { simulation: Simulation }) {
  const [result, setResult] = useState<{ of: Simulation; verdict?: Verdict; failure?: string }>();
  const key = JSON.stringify(choices);
  useEffect(() => {
    let wanted = true;
    engine.demos.judge(simulation, { ...JSON.parse(key), method: "cca", k: "1" }).then(
      (verdict) => wanted && setResult({ of: simulation, verdict }),
      (error) => wanted && setResult({ of: simulation, failure: describeFailure(error).message }),
    );
    return () => void (wanted = false);
  }, [simulation, key]);
  const found = result?.verdict?.methods[0].components[0];
  return (
    <Panel title={title} status={result?.of === simulation ? result.failure : "Working…"}>
      <Totals most={1} bars={[{ label: "New rows", of: found && [found.value], method: "cca" }]} />
      <p>
        {found && (
          <>
            <b>{standsOut(found) ? "The test reports a link" : "The test reports no link"}</b>, with p ={" "}
            {found.p.toFixed(3)}.
          </>
        )}
      </p>
    </Panel>
  );
}
