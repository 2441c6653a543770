import { useId } from "react";
import "./Slider.css";

export function steps(from: number, to: number, step = 1): number[] {
  return Array.from({ length: Math.round((to - from) / step) + 1 }, (_, i) =>
    Number((from + i * step).toPrecision(10)),
  );
}

export function nearestPlace(values: number[], value: number): number {
  const gaps = values.map((each) => Math.abs(each - value));
  return gaps.indexOf(Math.min(...gaps));
}

interface SliderProps {
  label: string;
  values: number[];
  value: number;
  onChange(value: number): void;
  shown?: string;
}

export function Slider({ label, values, value, onChange, shown = String(value) }: SliderProps) {
  const id = useId();
  return (
    <div className="slider abreast">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        type="range"
        max={values.length - 1}
        value={nearestPlace(values, value)}
        aria-valuetext={shown}
        onChange={({ target }) => onChange(values[Number(target.value)])}
      />
      <b>{shown}</b>
    </div>
  );
}
