// Runs the given test files in one process, because starting tap takes longer than most of them do.
import { pathToFileURL } from 'node:url';

for (const file of process.argv.slice(2)) await import(pathToFileURL(file).href);
