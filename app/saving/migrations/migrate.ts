/** Brings what earlier releases saved up to the present format. Each step takes one version to the next. */
import type { FileHead, RunFile } from "../format";
import { fileFrom1, type FileOfFormat1, listingFrom1, type ListingOfFormat1 } from "./format-1";
import { fileFrom2, type FileOfFormat2, headFrom2, type HeadOfFormat2 } from "./format-2";

export type AnyRunFile = FileOfFormat1 | FileOfFormat2 | RunFile;
export type AnyHead = ListingOfFormat1 | HeadOfFormat2 | FileHead;

export function migrated(file: AnyRunFile): RunFile {
  return file.version === 1 ? migrated(fileFrom1(file)) : file.version === 2 ? fileFrom2(file) : file;
}

export function migratedHead(head: AnyHead): FileHead {
  return head.version === 1 ? migratedHead(listingFrom1(head)) : head.version === 2 ? headFrom2(head) : head;
}
