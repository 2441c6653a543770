import { badInput } from "../../common/errors";
import type { ViewIndex } from "../../common/views";
import type { UserFile } from "../files/open-file";
import type { DataTable } from "../files/table";
import { MFCC_NAMES, mfccs, topHertzOf } from "./mfcc";
import { isAudio, isTracks } from "./pair-files";
import { type Framed, frameTable, readAudio, readTracks } from "./recordings";
import { framesCovered, onFrames } from "./tracks";

/** A day of frames. Tracks that claim more have clock times, and not times from the start. */
const MOST_FRAMES = 8_640_000;

/** The frames of new recordings, as audio (view 1) or as tracks, with no partner needed. */
export async function oneViewOf(files: UserFile[], view: ViewIndex): Promise<DataTable> {
  const parts: Framed[] = [];
  for (const file of files.length === 1 ? files : files.filter(view === 0 ? isAudio : isTracks)) {
    const name = file.name.replace(/^.*\/|\.[^.]+$/g, "");
    if (view === 0) {
      const audio = await readAudio(file);
      parts.push({ name, first: 0, columns: MFCC_NAMES, topHertz: topHertzOf(audio), values: mfccs(audio) });
      continue;
    }
    const tracks = await readTracks(file);
    const { first, end } = framesCovered(tracks);
    if (end > MOST_FRAMES || tracks.names.join() !== (parts[0]?.columns ?? tracks.names).join())
      throw badInput(`${file.name} must have the other tracks' columns, and times that start near 0.`);
    parts.push({ name, first, columns: tracks.names, values: onFrames(tracks, first, end) });
  }
  if (parts.length === 0) throw badInput(`There are no ${view === 0 ? "WAV files" : "tracks"} there.`);
  return frameTable(files.length === 1 ? files[0].name : "the recordings", parts);
}
