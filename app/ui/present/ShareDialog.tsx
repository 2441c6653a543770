import { useState } from "react";
import { encode } from "uqr";
import { Dialog } from "../Dialog";
import { useForm, useLinkTo } from "../form-store";
import { Checkbox } from "../parts/Checkbox";
import { useCopy } from "../use-copy";

const LOCAL = /^(localhost|.*\.localhost|127\..*|\[::1\]|0\.0\.0\.0|)$/;
/** A longer link makes a code too dense to scan from a screen. */
const LONGEST = 1000;

export default function ShareDialog({ onClose }: { onClose(): void }) {
  const [hidden, setHidden] = useState(useForm(({ display }) => display.controls === "hidden"));
  const onFiles = useForm(({ settings }) => settings.dataset === "own");
  const link = new URL(useLinkTo()({ present: "no", controls: hidden ? "hidden" : "shown" }), location.href)
    .href;
  const [outcome, copy] = useCopy("Select it, and copy");
  return (
    <Dialog title="Share with the room" onClose={onClose}>
      <div className="share">
        {LOCAL.test(location.hostname) ? (
          <p>
            This lab runs on your own computer, at an address that students cannot reach, so a QR code would
            lead nowhere. They need a hosted copy: publish the site, for example on GitHub Pages as
            docs/teaching.md describes, and present from there.
          </p>
        ) : (
          link.length <= LONGEST && <Code text={link} />
        )}
        <code>{link}</code>
        {onFiles && <p>The link holds your settings, but not your files.</p>}
        <div className="spread">
          <Checkbox checked={hidden} onChange={setHidden}>
            Hide the controls
          </Checkbox>
          <button onClick={() => void copy(link)}>{outcome ?? "Copy this link"}</button>
        </div>
      </div>
    </Dialog>
  );
}

/** Always dark on light, which is what cameras expect. */
function Code({ text }: { text: string }) {
  const { size, data } = encode(text, { border: 4 });
  return (
    <svg
      role="img"
      aria-label="QR code of the link"
      viewBox={`0 0 ${size} ${size}`}
      shapeRendering="crispEdges"
    >
      <rect width={size} height={size} fill="white" />
      <path d={data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ""))).join("")} />
    </svg>
  );
}
