// Keeps a large run's page small and quick to open: 200,000 requests would be a million elements.
import { deflateSync } from 'node:zlib';
import { html, Markup } from './markup.ts';

/** A placeholder that holds the markup compressed. The page's script unpacks it when it comes into view. */
export function packed({ source }: Markup): Markup {
  const base64 = new Markup(deflateSync(source).toString('base64'));
  return html`<p class="aside" data-packed="${base64}">This timeline needs JavaScript.</p>`;
}
