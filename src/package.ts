import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** A path inside the runlens package. This module sits one folder deep both as source and as built. */
export const packagePath = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const VERSION: string = JSON.parse(readFileSync(packagePath('package.json'), 'utf8')).version;
