// Loads the working folder's .env. Variables that are already set win.
import { statSync } from 'node:fs';
import { readUtf8 } from '../text/file.ts';

export async function loadDotenv(): Promise<void> {
  // A Python virtual environment is often a folder of this name.
  if (!statSync('.env', { throwIfNoEntry: false })?.isFile()) return;
  const { parse } = await import('dotenv');
  for (const [name, value] of Object.entries(parse(readUtf8('.env')))) process.env[name] ??= value;
}
