import { useId } from "react";
import "./Slider.css";

export function steps(from: number, to: number, step = 1): number[] {
  return Array.from({ length: Math.round((to - from) / step) + 1 }, (_, i) =>
    Number((from + i * step).toPrecision(10)),
  );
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
  const place = values.reduce(
    (best, each, i) => (Math.abs(each - value) < Math.abs(values[best] - value) ? i : best),
    0,
  );
  return (
    <div className="slider">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        type="range"
        max={values.length - 1}
        value={place}
        aria-valuetext={shown}
        onChange={({ target }) => onChange(values[Number(target.value)])}
      />
      <b>{shown}</b>
    </div>
  );
}
