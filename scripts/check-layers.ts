// Holds the layers of docs/architecture.md: a folder of harness/ imports only from lower ones.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import ts from 'typescript';

/** From the lowest up. The folders of the lowest layer may also import from each other. */
const LAYERS = [
  ['model', 'text'],
  ['suite', 'go', 'hcl', 'cassette', 'terraform', 'proxy', 'clouds', 'emulator', 'go-vcr', 'github'],
  ['verdict', 'session'],
  ['runner', 'analysis', 'render'],
  ['commands'],
  ['cli', 'index.ts'],
];
const PURE_FOLDERS = ['verdict', 'render'];
const INPUT_AND_OUTPUT = /^(node:(fs|child_process|net|https?)\b|execa$)|\/text\/file\.ts$/;

const root = process.argv[2] ?? '.';
const harness = join(root, 'harness');

const folderOf = (file: string): string => relative(harness, file).split(sep)[0] ?? '';
const layerOf = (folder: string): number => LAYERS.findIndex((folders) => folders.includes(folder));

function objectionInHarness(file: string, imported: string): string | undefined {
  const from = folderOf(file);
  if (layerOf(from) < 0) return `${from} is in no layer`;
  if (imported.startsWith('@pollyjs/') && from !== 'cassette') return 'only cassette/ imports Polly';
  if (PURE_FOLDERS.includes(from) && INPUT_AND_OUTPUT.test(imported)) return `${from}/ is pure`;
  if (!imported.startsWith('.')) return undefined;
  const to = folderOf(join(dirname(file), imported));
  const isBelow = layerOf(to) === 0 || (layerOf(to) > 0 && layerOf(to) < layerOf(from));
  return to === from || isBelow ? undefined : `${to} is not in a layer below ${from}`;
}

function objectionInSuites(file: string, imported: string): string | undefined {
  const isBeside = imported.startsWith('.') && join(dirname(file), imported).startsWith(join(root, 'suites', sep));
  return imported === 'tfvcr' || isBeside ? undefined : 'suites import only tfvcr';
}

function objectionsIn(folder: string, objectionTo: typeof objectionInHarness): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'));
  return names.flatMap((name) => {
    const file = join(folder, name);
    return ts.preProcessFile(readFileSync(file, 'utf8')).importedFiles.flatMap(({ fileName }) => {
      const objection = objectionTo(file, fileName);
      return objection ? `${file} imports ${fileName}: ${objection}` : [];
    });
  });
}

const objections = [
  ...objectionsIn(harness, objectionInHarness),
  ...objectionsIn(join(root, 'suites'), objectionInSuites),
];
for (const objection of objections) console.error(objection);
if (objections.length > 0) process.exitCode = 1;
