import type { ComponentProps } from "react";

interface CheckboxProps extends Omit<ComponentProps<"label">, "onChange"> {
  checked: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
}

export function Checkbox({ checked, disabled, onChange, children, ...label }: CheckboxProps) {
  return (
    <label {...label}>
      <input type="checkbox" {...{ checked, disabled }} onChange={({ target }) => onChange(target.checked)} />{" "}
      {children}
    </label>
  );
}
