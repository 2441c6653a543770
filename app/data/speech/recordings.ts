/** From recordings to two tables with a row for each frame. */
import { type Diagnostic, note } from "../../common/diagnostics";
import { badInput, LabError } from "../../common/errors";
import { counted, listed } from "../../common/format";
import { BOTH_VIEWS } from "../../common/pair";
import { type Matrix, rowOf, rowsFrom } from "../../math/matrix";
import { openFile, type UserFile } from "../files/open-file";
import { checkCells, type DataTable, plainTable, ROW_NAMES } from "../files/table";
import type { Tables } from "../sources/table-reader";
import { frameName, HOP_SECONDS } from "./frames";
import { type Audio, MFCC_NAMES, mfccs, topHertzOf } from "./mfcc";
import { type FilePair, pairFiles } from "./pair-files";
import { framesCovered, onFrames, type Tracks, tracksOf } from "./tracks";

export interface Recording {
  name: string;
  audio: Audio;
  tracks: Tracks;
}

/** One view of an utterance, from its frame `first` on. */
export interface Framed {
  name: string;
  first: number;
  columns: string[];
  topHertz?: number;
  values: Matrix;
}

export async function readTracks(file: UserFile): Promise<Tracks> {
  const [part] = await openFile(file);
  const known = /\.(txy|ema)$/i.test(file.name);
  return tracksOf(
    part.read(known ? { header: "no", decimal: "point" } : { header: "auto", decimal: "auto" }),
  );
}

export async function readAudio(file: UserFile): Promise<Audio> {
  return (await import("./wav")).readWav(file);
}

export async function readRecording({ name, audio, tracks }: FilePair): Promise<Recording> {
  return { name, audio: await readAudio(audio), tracks: await readTracks(tracks) };
}

/** Both views, on the frames that both cover. */
export function framesOf({ name, audio, tracks }: Recording): Framed[] {
  const [cepstra, covered] = [mfccs(audio), framesCovered(tracks)];
  const { first } = covered;
  const end = Math.max(first, Math.min(covered.end, cepstra.rows));
  return [
    {
      name,
      first,
      columns: MFCC_NAMES,
      topHertz: topHertzOf(audio),
      values: rowsFrom(cepstra, first, end - first),
    },
    { name, first, columns: tracks.names, values: onFrames(tracks, first, end) },
  ];
}

export function frameTable(source: string, parts: Framed[], diagnostics: Diagnostic[] = []): DataTable {
  const other = parts.find(({ topHertz }) => topHertz !== parts[0].topHertz);
  if (other)
    throw badInput(
      `${parts[0].name} holds sound up to ${parts[0].topHertz} Hz and ${other.name} up to ${other.topHertz} Hz, so their features would differ. Below 16 kHz, give all the audio one sample rate.`,
    );
  const cols = 1 + parts[0].columns.length;
  const utterances = parts.flatMap(({ name, values }) => Array<string>(values.rows).fill(name));
  checkCells(source, utterances.length * cols);
  const [values, names] = [new Float64Array(utterances.length * cols).fill(NaN), new Map<number, string>()];
  for (const part of parts) {
    for (let frame = 0; frame < part.values.rows; frame++) {
      values.set(rowOf(part.values, frame), names.size * cols + 1);
      names.set(names.size, frameName(part.name, part.first + frame));
    }
  }
  const table = plainTable(source, cols, values, [ROW_NAMES, ...parts[0].columns]);
  const { topHertz } = parts[0];
  return { ...table, texts: new Map([[0, names]]), hasRowNames: true, utterances, topHertz, diagnostics };
}

export function tablesOf(utterances: Framed[][], diagnostics: Diagnostic[] = []): Tables {
  const [audio, tracks] = BOTH_VIEWS.map((view) => utterances.map((each) => each[view]));
  return { x: frameTable("the audio", audio, diagnostics), y: frameTable("the tracks", tracks) };
}

/** A recording that cannot be used is named and left out, as long as another can be. */
export async function readRecordings(
  files: UserFile[],
  onProgress: (name: string, share: number) => void = () => {},
): Promise<{ tables: Tables; pairs: FilePair[] }> {
  const { pairs, alone } = pairFiles(files);
  if (pairs.length === 0)
    throw badInput(
      `No WAV file has tracks of the same base name, as tp005.wav has tp005.txy.${alone.length > 0 ? ` These have no partner: ${listed(alone)}.` : ""}`,
    );
  const utterances: Framed[][] = [];
  const used: FilePair[] = [];
  const problems: string[] = [];
  const notes: Diagnostic[] = [];
  for (const [index, pair] of pairs.entries()) {
    onProgress(pair.audio.name, index / pairs.length);
    try {
      const recording = await readRecording(pair);
      const [framed, { audio, tracks }] = [framesOf(recording), recording];
      const [heard, tracked] = [audio.samples.length / audio.rate, tracks.seconds[tracks.seconds.length - 1]];
      const spans = `${pair.audio.name} lasts ${heard.toFixed(2)} s, and its tracks run from ${tracks.seconds[0].toFixed(2)} to ${tracked.toFixed(2)} s.`;
      if (framed[0].values.rows === 0) throw badInput(`${spans} Their times must start together.`);
      if (utterances.length > 0 && tracks.names.join() !== utterances[0][1].columns.join())
        throw badInput(`${pair.tracks.name} has other columns than ${used[0].tracks.name}.`);
      if (Math.abs(heard - tracked) > 0.3 + 0.2 * heard)
        notes.push(
          note("unequal-durations", { source: pair.name }, `${spans} Check that they belong together.`),
        );
      utterances.push(framed);
      used.push(pair);
    } catch (error) {
      if (!(error instanceof LabError) || error.kind !== "bad-input") throw error;
      problems.push(error.message);
    }
  }
  if (used.length === 0) throw badInput(problems[0]);
  const seconds = HOP_SECONDS * utterances.reduce((frames, [{ values }]) => frames + values.rows, 0);
  const extent = `${counted(used.length, "utterance")}, with ${seconds.toFixed(1)} s of frames.`;
  const diagnostics = [note("utterances", { count: used.length, seconds }, extent)];
  if (alone.length > 0)
    diagnostics.push(
      note("unpaired-files", { files: alone }, `Left out, with no partner: ${listed(alone, 100)}.`),
    );
  diagnostics.push(...problems.map((problem) => note("damaged-files", {}, `Left out: ${problem}`)), ...notes);
  return { pairs: used, tables: tablesOf(utterances, diagnostics) };
}
