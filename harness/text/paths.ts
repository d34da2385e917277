// Paths as results and reports show them.
import { relative, sep } from 'node:path';

/** With forward slashes on every system. */
export const pathFrom = (folder: string, file: string): string => relative(folder, file).replaceAll(sep, '/');
