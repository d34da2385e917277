// The ways in which a value may be written inside other text: escaped for JSON or a URL, or in base64.

/** encodeURIComponent throws on half of a surrogate pair. */
const urlEncoded = (value: string): string => encodeURIComponent(Buffer.from(value).toString());

/** Each writes a value in the same way wherever it stands, so that a search for the result finds it. */
export const SPELLINGS: Record<string, (value: string) => string> = {
  plain: (value) => value,
  json: (value) => JSON.stringify(value).slice(1, -1),
  form: (value) => new URLSearchParams({ v: value }).toString().slice('v='.length),
  url: urlEncoded,
  lowerCaseUrl: (value) => urlEncoded(value).replace(/%../g, (code) => code.toLowerCase()),
  inBinaryData: (value) => Buffer.from(value).toString('latin1'),
};

/** Base64 in either alphabet, perhaps URL-encoded, perhaps wrapped into lines. */
const BASE64_RUN = /(?:[\w+/-]{60,76}\r?\n){0,10000}[\w+/-]+(?:%2[BF][\w+/-]*){0,10000}(?:=|%3D){0,2}/gi;
/** Shorter runs are mostly ordinary words. */
const SHORTEST_RUN = 8;
const DIGITS_PER_GROUP = 4;

function editRun(run: string, edit: (decoded: string) => string): string {
  if (run.length < SHORTEST_RUN) return run;
  const isUrlEncoded = run.includes('%');
  const digits = decodeURIComponent(run).replace(/\s/g, '');
  // Text before the encoded part may have joined the run, so try each alignment.
  for (let skipped = 0; skipped < DIGITS_PER_GROUP; skipped++) {
    const decoded = Buffer.from(digits.slice(skipped), 'base64').toString('latin1');
    const edited = edit(decoded);
    if (edited === decoded) continue;
    const alphabet = /[-_]/.test(digits) ? 'base64url' : 'base64';
    const editedRun = digits.slice(0, skipped) + Buffer.from(edited, 'latin1').toString(alphabet);
    return isUrlEncoded ? encodeURIComponent(editedRun) : editedRun;
  }
  return run;
}

/** Edits the contents of whatever looks like base64. `edit` gets the bytes as Latin-1 text. */
export const editInsideBase64 = (text: string, edit: (decoded: string) => string): string =>
  text.replace(BASE64_RUN, (run) => editRun(run, edit));
