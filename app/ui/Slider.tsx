import { useId } from "react";
import "./Slider.css";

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
