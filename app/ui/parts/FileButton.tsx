import { type ChangeEvent, type ComponentProps, useRef } from "react";

interface FileButtonProps extends ComponentProps<"button"> {
  onFiles(files: File[]): void;
  multiple?: boolean;
  /** Asks for a folder, and names each of its files by its path. */
  folder?: boolean;
}

export function FileButton({ onFiles, multiple, folder, ...button }: FileButtonProps) {
  const input = useRef<HTMLInputElement>(null);
  function onChange({ target }: ChangeEvent<HTMLInputElement>) {
    const files = [...(target.files ?? [])];
    if (files.length > 0)
      onFiles(folder ? files.map((file) => new File([file], file.webkitRelativePath)) : files);
    // Choosing the same file again, once it has been corrected, has to count as a change.
    target.value = "";
  }
  return (
    <>
      <button {...button} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        hidden
        {...{ multiple, onChange }}
        {...(folder && { webkitdirectory: "" })}
      />
    </>
  );
}
