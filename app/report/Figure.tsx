import { createContext, use, type ReactNode } from "react";
import { Key } from "../figures/Key";
import { Plot, type PlotProps } from "../figures/Plot";

export interface FigureProps {
  /** Of its file. */
  name: string;
  caption: string;
  legend?: [label: string, colour: string][];
  className?: string;
  /** One `svg` with a view box. */
  children: ReactNode;
}

/** Is told of each figure as the report is written. */
export const OnFigure = createContext((figure: FigureProps): unknown => figure);

export function Figure(props: FigureProps) {
  use(OnFigure)(props);
  const { caption, legend, className, children } = props;
  return (
    <figure className={className}>
      {children}
      <figcaption>
        {caption} {legend && <Key entries={legend} />}
      </figcaption>
    </figure>
  );
}

export function PlotFigure({ name, caption, legend, ...plot }: Omit<FigureProps, "children"> & PlotProps) {
  return (
    <Figure {...{ name, caption, legend }}>
      <Plot {...plot} />
    </Figure>
  );
}
