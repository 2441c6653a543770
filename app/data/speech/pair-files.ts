import type { UserFile } from "../files/open-file";

export interface FilePair {
  name: string;
  audio: UserFile;
  tracks: UserFile;
}

/** Where a recording has several, the first of these is its tracks. */
const TRACK_ENDINGS = ["txy", "ema", "csv", "tsv", "xlsx", "npy", "dat", "txt"];

const ending = ({ name }: UserFile) => /\.([^./]+)$/.exec(name)?.[1].toLowerCase() ?? "";
const stem = ({ name }: UserFile) => name.replace(/\.[^./]+$/, "");
const base = (file: UserFile) => stem(file).replace(/.*\//, "");

export function isAudio({ name }: { name: string }): boolean {
  return /\.wav$/i.test(name);
}

export function isTracks(file: UserFile): boolean {
  return TRACK_ENDINGS.includes(ending(file));
}

/** Pairs by base name: within a folder first, and then across folders where that is unambiguous. */
export function pairFiles(all: UserFile[]): { pairs: FilePair[]; alone: string[] } {
  const files = all
    .filter((file) => !base(file).startsWith("."))
    .toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  const audios = files.filter(isAudio);
  const tracks = files
    .filter(isTracks)
    .sort((a, b) => TRACK_ENDINGS.indexOf(ending(a)) - TRACK_ENDINGS.indexOf(ending(b)));
  const alike = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();
  const pairs = audios.flatMap((audio) => {
    const unique = audios.filter((other) => alike(base(other), base(audio))).length === 1;
    const partner =
      tracks.find((each) => alike(stem(each), stem(audio))) ??
      tracks.find((each) => unique && alike(base(each), base(audio))) ??
      // A lone recording needs no name in common with its lone tracks.
      (files.length === 2 && audios.length === 1 ? files.find((each) => each !== audio) : undefined);
    return partner ? { name: unique ? base(audio) : stem(audio), audio, tracks: partner } : [];
  });
  const used = new Set(pairs.flatMap(({ audio, tracks }) => [audio, tracks]));
  return { pairs, alone: [...audios, ...tracks].filter((file) => !used.has(file)).map(({ name }) => name) };
}
