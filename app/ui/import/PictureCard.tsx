import { numberWord } from "../../common/format";
import { MOST_VIEWS } from "../../common/views";
import { ALL_PICTURES, folderLayout } from "../../data/pictures/names";
import { VIEW_SLOTS } from "../../data/slots";
import type { PictureReview } from "../../worker/import/picture-layout";
import { paintPixels } from "../paint";
import { Select } from "../parts/Select";
import { Choice, titlesIn } from "./Choice";
import { draft, useDraft } from "./draft-store";

/** What the folders are, and a few of the pictures as the models will see them. */
export function PictureCard({ views, parent, folders }: PictureReview) {
  const { slots, choices } = useDraft();
  const [titles, asViews] = [titlesIn(choices), folders.includes(slots.x!)];

  function takeFolders(as: string) {
    const layout = folderLayout(as === "views" ? folders : [parent]);
    const table = as === "classes" && !asViews ? { y: slots.y } : {};
    draft.change(layout.choices, "roles", { ...layout.slots, ...table });
  }

  return (
    <section className="card table-card stack" aria-label="Pictures">
      {folders.length > 1 && folders.length <= MOST_VIEWS && (
        <label className="choice">
          The {numberWord(folders.length)} folders are
          <Select
            values={["classes", "views"]}
            value={asViews ? "views" : "classes"}
            titleOf={(as) => (as === "views" ? "Views, paired by name" : "Classes, used as labels")}
            onChange={takeFolders}
          />
        </label>
      )}
      {views.map(
        (pictures, view) =>
          pictures && (
            <div key={view}>
              <h3>
                {views.length === 1
                  ? "Each picture's left half is view 1, and its right half is view 2"
                  : `${titles[view]}: ${slots[VIEW_SLOTS[view]] === ALL_PICTURES ? "the pictures" : slots[VIEW_SLOTS[view]]}`}
              </h3>
              <div className="row pictures" role="img" aria-label="Some of the pictures">
                {pictures.samples.map((pixels, index) => (
                  <canvas
                    key={index}
                    width={pictures.width}
                    height={pictures.height}
                    ref={(canvas) => paintPixels(canvas, pixels, pictures.channels)}
                  />
                ))}
              </div>
            </div>
          ),
      )}
      <div className="row">
        <Choice name="picture-size" />
        <Choice name="colour" />
      </div>
      {views.length === 1 && (
        <p className="note">
          To pair the pictures by their file names with a second folder or with a table, add that too.
        </p>
      )}
    </section>
  );
}
