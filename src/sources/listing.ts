// Tells which source a place belongs to, and lists its files as they are now.
import { readdirSync } from 'node:fs';
import { codeOf } from '../base/error.js';
import { plainName } from './containers.js';
import { causeOf, examine, marker } from './files.js';
import { SOURCES } from './index.js';
import type { Place, RunFile, Source } from './source.js';

export interface Listing {
  source: Source;
  files: RunFile[];
  /** Changes whenever one of the files does. */
  stamp: number;
}

export const sourceOf = (place: Place): Source | undefined => SOURCES.find((source) => source.recognises(place));

export const sourceNamed = (layout: string | undefined): Source | undefined =>
  SOURCES.find((source) => source.layout === layout);

export function placeAt(path: string): Place {
  try {
    return { path, names: readdirSync(path) };
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return { path };
    throw error;
  }
}

/** Undefined where there is no run, or none can be seen. */
export function sourceAt(path: string): Source | undefined {
  try {
    return sourceOf(placeAt(path));
  } catch {
    return undefined;
  }
}

export const isRunPlace = (path: string): boolean => sourceAt(path) !== undefined;

const listingOf = (source: Source, files: RunFile[]): Listing => ({
  source,
  files,
  stamp: files.reduce((sum, file) => sum + file.stamp, 0),
});

/** Undefined when the place is gone or holds no run. A place that cannot be read keeps the layout that it had. */
export function listPlace(path: string, knownLayout?: string): Listing | undefined {
  const known = sourceNamed(knownLayout);
  try {
    const place = placeAt(path);
    const source = sourceOf(place);
    const files = source?.list(place) ?? [];
    return source && files.length ? listingOf(source, files) : undefined;
  } catch (error) {
    return known && codeOf(error) !== 'ENOENT' ? listingOf(known, [marker(path, '', null, causeOf(error))]) : undefined;
  }
}

/** The files of a run that lies in several places. Where two have the same file, the earlier listing's is read. */
export function joinListings([first, ...others]: [Listing, ...Listing[]]): Listing {
  if (!others.length) return first;
  const files = [first, ...others].toReversed().flatMap((listing) => listing.files);
  return listingOf(first.source, [...new Map(files.map((file) => [plainName(file.name), file])).values()]);
}

/** Changes whenever a run's summary does. It costs one look at each place, however many files the run has. */
export const summaryStamp = (source: Source, places: string[]): number =>
  places.reduce((sum, place) => sum + (examine('record', place, source.summaryName, null)?.stamp ?? 0), 0);
