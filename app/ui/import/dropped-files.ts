/** The files of a drop, with folders opened. A file from a folder is named by its path. */
export async function droppedFiles({ items, files }: DataTransfer): Promise<File[]> {
  // The entries can be asked for only during the event.
  const [entries, plain] = [[...items].flatMap((item) => item.webkitGetAsEntry() ?? []), [...files]];
  return entries.some(({ isDirectory }) => isDirectory)
    ? (await Promise.all(entries.map(filesIn))).flat()
    : plain;
}

async function filesIn(entry: FileSystemEntry): Promise<File[]> {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    return [new File([file], entry.fullPath.slice(1), { lastModified: file.lastModified })];
  }
  const [reader, found] = [(entry as FileSystemDirectoryEntry).createReader(), [] as File[][]];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.map(filesIn))));
  }
}
