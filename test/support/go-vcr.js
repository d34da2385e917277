// Writes small go-vcr cassettes. An interaction is `[method, url, request body, status, answer]`.
import { stringify } from 'yaml';

export const API = 'https://api.example.test/v1';

const textOf = (body) => (typeof body === 'object' ? JSON.stringify(body) : (body ?? ''));

export function goVcrText(interactions, version = 2) {
  const written = interactions.map(([method, url, sent, code, answer], id) => ({
    ...(version === 2 && { id }),
    request: { body: textOf(sent), form: {}, headers: {}, url, method },
    response: {
      body: textOf(answer),
      headers: { 'Content-Length': [String(textOf(answer).length)], 'Content-Type': ['application/json'] },
      status: String(code),
      code,
      duration: version === 2 ? '20.5ms' : '',
    },
  }));
  return `---\n${stringify({ version, interactions: written })}`;
}
