import type { ComponentProps } from "react";

/** A button that keeps the keyboard's focus when its own action disables it. */
export function SteadyButton({ disabled, onClick, ...others }: ComponentProps<"button">) {
  return <button {...others} aria-disabled={disabled} onClick={disabled ? undefined : onClick} />;
}
