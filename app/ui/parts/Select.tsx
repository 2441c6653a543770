import type { ComponentProps } from "react";

interface SelectProps<Value> extends Omit<ComponentProps<"select">, "value" | "onChange"> {
  /** Its name for a screen reader, where it has no label on show. */
  label?: string;
  values: readonly Value[];
  value: Value | undefined;
  onChange(value: NoInfer<Value>): void;
  titleOf?(value: NoInfer<Value>): string;
  /** These are listed, but cannot be chosen. */
  barred?: readonly Value[];
}

export function Select<Value extends string | number>(props: SelectProps<Value>) {
  const { label, values, onChange, titleOf = String, barred, ...others } = props;
  return (
    <select {...others} aria-label={label} onChange={({ target }) => onChange(values[target.selectedIndex])}>
      {values.map((each) => (
        <option key={each} value={each} disabled={barred?.includes(each)}>
          {titleOf(each)}
        </option>
      ))}
    </select>
  );
}
