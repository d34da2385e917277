// What was recorded beside what was sent, with the words that differ marked.
import type { WireChange } from '../../model/result.ts';
import { groupBy } from '../../text/list.ts';
import { type Content, html, type Markup } from './markup.ts';

const wordsOf = (value: string): string[] => value.match(/[\p{L}\p{N}]+|./gsu) ?? [];

function countSharedStart(words: readonly string[], others: readonly string[]): number {
  const firstDifferent = words.findIndex((word, at) => word !== others[at]);
  return firstDifferent < 0 ? words.length : firstDifferent;
}

/** Marks what lies between the start and the end that `value` shares with `other`. */
function withDifferenceMarked(value: string, other: string): Markup {
  const words = wordsOf(value);
  const others = wordsOf(other);
  const from = countSharedStart(words, others);
  const to = words.length - countSharedStart(words.slice(from).reverse(), others.slice(from).reverse());
  const middle = words.slice(from, to).join('');
  return html`${words.slice(0, from).join('')}${middle && html`<mark>${middle}</mark>`}${words.slice(to).join('')}`;
}

function row({ path, recorded, sent }: WireChange): Markup {
  function cell(side: 'recorded' | 'sent', value: string | undefined, other: string | undefined): Markup {
    if (value === undefined) return html`<td><em>absent</em></td>`;
    if (path === '') return html`<td class="${side}">${side}</td>`;
    return html`<td class="${side}">${other === undefined ? value : withDifferenceMarked(value, other)}</td>`;
  }
  return html`<tr>
    <th scope="row">${path || html`<em>whole request</em>`}</th>
    ${cell('recorded', recorded, sent)}${cell('sent', sent, recorded)}
  </tr>`;
}

export function sideBySide(title: string, changes: readonly WireChange[] = []): Content {
  if (changes.length === 0) return undefined;
  const requests = [...groupBy(changes, ({ request }) => request)].map(
    ([request, own]) =>
      html`<tbody><tr class="request"><th colspan="3" scope="rowgroup">${request}</th></tr>${own.map(row)}</tbody>`,
  );
  return html`<table class="changes">
    <caption>${title}</caption>
    <thead><tr><th>JSON path</th><th>Recorded</th><th>Sent</th></tr></thead>
    ${requests}
  </table>`;
}
