import { dirname, join } from 'node:path';
import { readInput, type InputFile } from '../files/input-file.js';
import { isWithin, pathFrom } from '../files/paths.js';
import type { Listing } from '../files/read.js';
import { walkFolders, type FolderVisitor } from '../files/walk.js';
import { TestError } from '../errors.js';
import { buildProductsAmong } from './build-products.js';

const MAX_TOTAL_MIB = 1024;
const MAX_FILES = 100_000;

function isAnalysisFolder(path: string, { files, folders }: Listing): boolean {
  return (
    /(^|\/)gnatprove$/.test(path) &&
    (folders.includes('phase1') || files.some((name) => /\.spark$|^gnatprove\.out$/.test(name)))
  );
}

/** The content of a working directory before any tool has run. Paths are relative to it. */
export class ClientFiles {
  readonly files = new Map<string, InputFile>();
  readonly folders = new Set<string>();
  /** The real folders that the files came from. */
  readonly origins: string[] = [];
  /** The real folder behind each of `folders`, in which a new file of that folder belongs. */
  readonly places = new Map<string, string>();
  /** Whether any of them is reached through a link. */
  hasLinks = false;
  /** What looks like the leftovers of a build, each with the path that it has on disk. */
  private readonly setAside = new Map<string, string>();
  private bytes = 0;

  /** `home` is where the directory stands for paths that leave it, such as `with "../lib/x.gpr"`. */
  constructor(readonly home: string) {}

  /** Reads a folder into `into`. `takes` is asked about its top-level entries. */
  addFolder(folder: string, into = '', takes: (name: string) => boolean = () => true, rootListing?: Listing): void {
    this.origins.push(folder);
    const visit: FolderVisitor = (path, listing) => {
      if (isAnalysisFolder(path, listing) || (path !== '' && !path.includes('/') && !takes(path))) return false;
      this.hasLinks ||= listing.links.length > 0;
      const [source, place] = [join(folder, path), join(into, path)];
      if (place !== '.') {
        this.folders.add(place);
        this.places.set(place, source);
      }
      const products = buildProductsAmong(listing.files);
      for (const name of listing.files.filter((each) => path !== '' || takes(each))) {
        const inner = place === '.' ? name : `${place}/${name}`;
        if (products.has(name)) this.setAside.set(inner, `${source}/${name}`);
        else this.addFile(inner, `${source}/${name}`);
      }
      return true;
    };
    walkFolders(folder, visit, { rootListing });
  }

  /** Objects in a folder that no build of the test writes to are its data, or a library that it brings ready-made. */
  keepProductsOutside(outputFolders: () => string[]): void {
    const written = this.setAside.size > 0 ? outputFolders() : [];
    for (const [path, origin] of this.setAside) {
      if (!written.includes(dirname(join(this.home, path)))) this.addFile(path, origin);
    }
  }

  private addFile(path: string, origin: string): void {
    const file = readInput(origin);
    this.files.set(path, file);
    this.bytes += file.bytes.length;
    if (this.bytes > MAX_TOTAL_MIB * 2 ** 20 || this.files.size > MAX_FILES) {
      throw new TestError(
        `${this.origins.at(-1) ?? this.home} is over the limit for one test, which is ${MAX_FILES} files and ${MAX_TOTAL_MIB} MiB.`,
      );
    }
  }

  has(path: string): boolean {
    return this.files.has(path) || this.folders.has(path);
  }

  /** gprbuild takes a `default.cgpr`, or one named after the target, from the folder that it runs in. */
  configurations(): InputFile[] {
    return [...this.files].flatMap(([path, file]) => (/^[^/]+\.cgpr$/.test(path) ? [file] : []));
  }

  holds(absolutePath: string): boolean {
    return isWithin(this.home, absolutePath);
  }

  at(absolutePath: string): InputFile | undefined {
    return this.files.get(pathFrom(this.home, absolutePath));
  }
}
