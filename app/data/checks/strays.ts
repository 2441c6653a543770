/** Columns that are in a view although they look like ids, or out of one for a code among their numbers. */

import { question, type Question } from "../../common/diagnostics";
import { listed } from "../../common/format";
import { accepting, isAccepted } from "../accept";
import { extended, nameFor } from "../columns/column-lists";
import { idsOf } from "../columns/ids";
import { codeItems } from "../columns/missing-values";
import { calledView, viewSource } from "../columns/roles";
import { formatPositions } from "../files/positions";
import { columnKinds, valueAt } from "../files/table";
import { columnsChoice, listedColumns, type DataOptions } from "../options";
import { countsRows, isNumbering, likelyIds, NAMED_LIKE_ID } from "../samples/likely-ids";
import type { Batch } from "../samples/samples";

const MOST_QUERIES = 3;

export function strayQueries({ sources, roles }: Batch, options: DataOptions): Question[] {
  return roles.features.flatMap((features, view) => {
    const source = viewSource(sources, view);
    const table = sources[source]!;
    if (table.image || table.utterances) return [];
    const other = sources.y && (view === 0 ? sources.y : sources.x);
    const recurring = other && likelyIds(table, other)?.cols[0];
    const named = (col: number) =>
      NAMED_LIKE_ID.test(table.names[col]) || /[a-z](ID|Id)$/.test(table.names[col]);
    const namesSubjects = (col: number) =>
      named(col) &&
      idsOf(table, col).every((id) => Number.isInteger(Number(id))) &&
      new Set(idsOf(table, col)).size > 2;
    const itemOf = (col: number) => nameFor(sources, { source, col });
    const open = (col: number) => !isAccepted(options, itemOf(col));

    const ids = features
      .filter(
        (col) =>
          (isNumbering(table, col)
            ? named(col) || col === recurring || countsRows(table, col)
            : namesSubjects(col)) &&
          open(col) &&
          features.length > 1,
      )
      .map((col) =>
        question("id-as-feature", {
          particulars: { column: table.names[col] },
          wording: `The column ${listed([table.names[col]])} of ${table.source} is a feature of ${calledView(table, view)}, but ${isNumbering(table, col) ? "it has a different whole number in every row" : "it holds whole numbers, and is named like an id"}.`,
          question: "Is it an id?",
          answers: [
            {
              label: "Yes, leave it out",
              choices: columnsChoice(options, view, formatPositions(features.filter((each) => each !== col))),
            },
            ...(isNumbering(table, col) || roles.group
              ? []
              : [{ label: "Yes, of a subject with several rows", choices: { "group-column": itemOf(col) } }]),
            accepting(options, itemOf(col), "No, it is a measurement"),
          ],
        }),
      );
    const coded = columnKinds(table).flatMap((kind, col) => {
      if (kind !== "text" || listedColumns(options, view) || features.includes(col) || !open(col)) return [];
      const words = new Set(
        [...table.texts.get(col)!].flatMap(([row, text]) =>
          Number.isNaN(valueAt(table, row, col)) ? text : [],
        ),
      );
      const [word] = words;
      if (words.size > 1 || new Set(idsOf(table, col)).size < 4) return [];
      const items = codeItems(sources, source, [col], word);
      return question("missing-mark", {
        particulars: { column: table.names[col], mark: word },
        wording: `The column ${listed([table.names[col]])} of ${table.source} is left out, since most of it is ${listed([word])}. The rest is numbers.`,
        question: "Is that a code for a missing value?",
        answers: [
          {
            label: "Yes, it means missing",
            choices: { "missing-values": extended(options["missing-values"], ...items) },
          },
          accepting(options, itemOf(col), "No, leave the column out"),
        ],
      });
    });
    return [...ids, ...coded].slice(0, MOST_QUERIES);
  });
}
