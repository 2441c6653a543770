import type { Review } from "../../worker/import/importer";
import { Choice } from "./Choice";
import { useDraft } from "./draft-store";

/** A few of the pictures, as the models will see them. */
export function PictureCard({ side, views }: NonNullable<Review["pictures"]>) {
  const slots = useDraft((state) => state.slots);
  function draw(canvas: HTMLCanvasElement | null, pixels: Uint8Array) {
    const colours = Uint8ClampedArray.from({ length: 4 * pixels.length }, (_, i) =>
      i % 4 === 3 ? 255 : pixels[i >> 2],
    );
    canvas?.getContext("2d")!.putImageData(new ImageData(colours, side), 0, 0);
  }
  return (
    <section className="card table-card stack" aria-label="Pictures">
      {views.map((pictures, view) => (
        <div key={view}>
          <h3>
            {views.length === 1
              ? "Each picture's left half is view 1, and its right half is view 2"
              : `View ${view + 1}: ${view === 0 ? slots.x : slots.y}`}
          </h3>
          <div className="row pictures" role="img" aria-label="Some of the pictures">
            {pictures.map((pixels, index) => (
              <canvas key={index} width={side} height={side} ref={(canvas) => draw(canvas, pixels)} />
            ))}
          </div>
        </div>
      ))}
      <Choice name="picture-size" />
      {views.length === 1 && (
        <p className="note">To pair two folders by their pictures' names, drop both of them together.</p>
      )}
    </section>
  );
}
