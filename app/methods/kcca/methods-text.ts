import { formatCount } from "../../common/format";
import { ofEachView, type MethodsText } from "../methods-text";
import type { KernelDetails, KernelSettings } from "./settings";

export function methodsText(
  { degree, offset }: KernelSettings,
  { kernel: { bandwidth, exact, landmarks, ridge } }: KernelDetails,
): MethodsText {
  const kernel = bandwidth
    ? `a Gaussian kernel of bandwidth ${ofEachView(bandwidth)}`
    : `a polynomial kernel of degree ${degree} and offset ${offset}`;
  const rows = exact
    ? "It used every training row."
    : `The kernel was approximated on ${formatCount(landmarks)} random training rows (Williams and Seeger, 2001).`;
  return {
    text: `Kernel CCA (Hardoon, Szedmak and Shawe-Taylor, 2004) was fitted with ${kernel}, and a ridge of ${ofEachView(ridge)}. ${rows}`,
    references: exact ? ["hardoon"] : ["hardoon", "williams"],
  };
}
