/** Told of each path just before this process looks at it. With `isListed`, the names in that folder count too. */
export type LookListener = (path: string, isListed: boolean) => void;

let listener: LookListener | undefined;

/** Returns what stops it again. */
export function followLooks(next: LookListener): () => void {
  listener = next;
  return () => (listener = undefined);
}

export function announceLook(path: string, isListed = false): void {
  listener?.(path, isListed);
}
