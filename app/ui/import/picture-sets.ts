import { arePictures, isPicture } from "../../data/pictures/names";

/** A second set of pictures with the names of the first gets a folder of its own, so that neither replaces the other. */
export function keptApart(old: File[], added: File[]): [old: File[], added: File[]] {
  const sizes = new Map(old.map(({ name, size }) => [name, size]));
  const rivals = added.filter(({ name, size }) => (sizes.get(name) ?? size) !== size);
  if (!arePictures(added) || 2 * rivals.length < added.length) return [old, added];
  const into = (folder: string) => (file: File) =>
    isPicture(file) ? new File([file], `${folder}/${file.name.replace(/^[^/]*\//, "")}`, file) : file;
  const top = /^([^/]*)\//.exec(added[0].name)?.[1];
  const taken = new Set(old.map(({ name }) => name.split("/")[0]));
  const free = [...Array(taken.size + 1).keys()]
    .map((i) => `${top ?? "set"} ${i + 2}`)
    .find((name) => !taken.has(name))!;
  return [
    top ? old : old.map((file) => (file.name.includes("/") ? file : into("set 1")(file))),
    added.map(into(free)),
  ];
}
