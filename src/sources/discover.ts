// Finds the runs at or below a location.
import { type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { codeOf } from '../base/error.js';
import { MAX_POOL_DEPTH } from '../base/limits.js';
import type { Problem } from '../model/records.js';
import { causeOf } from './files.js';
import { isRunPlace, sourceAt, sourceOf } from './listing.js';
import type { Place, Source } from './source.js';

export interface Discovery {
  /** The real paths of the folders and single files that hold a run, each once. */
  places: string[];
  /** The other folders that were searched, where a run may appear. */
  branches: string[];
  problems: Problem[];
  /** Files that lie beside runs. */
  strays: string[];
  /** When the search began. */
  at: number;
}

const SKIPPED = /^(\.|node_modules$|__pycache__$|__MACOSX$|lost\+found$)/;

/** Some file systems keep times to the second, and a file server's clock may differ. */
const CLOCK_SLACK_MS = 2000;
const MAX_AGE_MS = 10_000;

/** Whether a search would find the same again, judged by the times of the folders that it listed. */
export function stillHolds({ at, branches, problems }: Discovery): boolean {
  if (Date.now() - at > MAX_AGE_MS || !branches.length || problems.length) return false;
  try {
    return branches.every((folder) => statSync(folder).ctimeMs < at - CLOCK_SLACK_MS);
  } catch {
    return false;
  }
}

/** Places in `known` are taken to be runs unopened, which keeps a pool of thousands to one directory listing. */
export function discover(locations: string[], known: ReadonlySet<string>, enough = Infinity): Discovery {
  const found: Discovery = { places: [], branches: [], problems: [], strays: [], at: Date.now() };
  const seen = new Set<string>();
  const linkHomes = new Set<string>();
  const complain = (path: string, error: unknown): number =>
    found.problems.push({ path, line: null, message: causeOf(error) });

  function follow(link: string, depth: number): void {
    try {
      const target = realpathSync(link);
      // A link back up the tree would pull in everything beside the pool.
      if (depth > 0 && link.startsWith(`${target.replace(/\/$/, '')}/`)) found.strays.push(link);
      else if (statSync(target).isDirectory()) {
        if (depth > 0) linkHomes.add(dirname(link));
        visit(target, depth);
      } else visitFile(target, link);
    } catch (error) {
      if (codeOf(error) === 'ELOOP') found.strays.push(link);
      else if (depth > 0) complain(link, error);
    }
  }

  function visitFile(path: string, foundAs: string): void {
    if (seen.has(path)) return;
    if (!known.has(path) && !sourceOf({ path })) return void found.strays.push(foundAs);
    seen.add(path);
    found.places.push(path);
  }

  function visit(folder: string, depth: number): void {
    if (seen.has(folder)) return;
    seen.add(folder);
    if (depth > 0 && known.has(folder)) return void found.places.push(folder);
    let entries: Dirent[];
    try {
      entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !SKIPPED.test(name));
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') complain(folder, error);
      return;
    }
    const place = { path: folder, names: entries.map(({ name }) => name) };
    const source = sourceOf(place);
    // A file that a user left in a pool may make it look like a run, which must not hide the runs beside that file.
    const holdsRuns = source && entries.some((entry) => isInnerRun(folder, entry, source));
    if (source && (!holdsRuns || hasOwnEpisodes(place, source))) return void found.places.push(folder);
    found.branches.push(folder);
    for (const entry of depth < MAX_POOL_DEPTH ? entries : []) {
      if (found.places.length >= enough) return;
      const path = `${folder}/${entry.name}`;
      if (source?.ownFolders?.test(entry.name)) found.strays.push(path);
      else if (entry.isDirectory()) visit(path, depth + 1);
      else if (entry.isSymbolicLink()) follow(path, depth + 1);
      else visitFile(path, path);
    }
  }

  for (const location of locations) follow(location, 0);
  // A part of a run is a run of its own only when it is found without the whole.
  const isPart = partTester(found.places);
  found.places = found.places.filter((path) => !isPart(path));
  const pools = new Set(found.strays.length ? [...found.places.map(dirname), ...linkHomes] : []);
  return { ...found, strays: found.strays.filter((path) => pools.has(dirname(path))) };
}

/** Gives a function that tells whether a folder is a part of one of these runs, as a trial is of its job. */
export function partTester(places: string[]): (path: string) => boolean {
  const wholes = new Set(places);
  return (path) => wholes.has(dirname(path)) && (sourceAt(dirname(path))?.ownFolders?.test(basename(path)) ?? false);
}

export const holdsAnyRun = (location: string): boolean => discover([location], new Set(), 1).places.length > 0;

const isInnerRun = (folder: string, entry: Dirent, source: Source): boolean =>
  entry.isFile()
    ? sourceOf({ path: `${folder}/${entry.name}` }) !== undefined
    : !source.ownFolders?.test(entry.name) && isRunPlace(`${folder}/${entry.name}`);

/** A folder with both a summary and episodes is a run, even if someone put another run inside it. */
function hasOwnEpisodes(place: Place, source: Source): boolean {
  const files = source.list(place);
  return files.some((file) => file.name === source.summaryName) && files.some((file) => file.episode !== null);
}
