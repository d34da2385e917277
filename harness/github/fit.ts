// Makes any Markdown fit a size by shortening its lists, tables, code and long sections, and keeps the Markdown valid.
import { fromMarkdown } from 'mdast-util-from-markdown';

type Block = ReturnType<typeof fromMarkdown>['children'][number];

/** A range of lines, counted from 0. `to` is exclusive. */
interface Span {
  from: number;
  to: number;
}

/** Entries in a row, such as a list's items. The last ones can be replaced by a note such as "… and 3 more". */
interface Series {
  entries: Span[];
  note(count: number): string;
  /** How many entries this series keeps beyond the number that every series keeps. */
  extraKept: number;
}

// A report's own sections and their opening words are fewer than this, so they always stay.
const BLOCKS_ALWAYS_KEPT = 16;
const LINES_ALWAYS_KEPT = 8;
const LONGEST_LINE = 8000;
const MAX_SECTION_DEPTH = 16;
// Only blocks matter here, and inline constructs are most of the parser's work.
const INLINE = ['attention', 'autolink', 'codeText', 'htmlText', 'labelEnd', 'labelStartImage', 'labelStartLink'];

/** `size` is in bytes of UTF-8, which are never fewer than the characters. Undefined where nothing makes it fit. */
export function fitMarkdown(markdown: string, size: number): string | undefined {
  const fits = (text: string): boolean => Buffer.byteLength(text) <= size;
  if (fits(markdown)) return markdown;
  const lines = markdown.split(/\r\n?|\n/);
  const blocks = fromMarkdown(markdown, { extensions: [{ disable: { null: INLINE } }] }).children;
  const series = [...sectionsOf(blocks), ...blocks.flatMap((block) => seriesIn(block, lines))];

  // A binary search for the most entries that each series can keep.
  let best: string | undefined;
  let least = 1;
  let most = lines.length;
  while (least <= most) {
    const kept = Math.floor((least + most) / 2);
    const text = shorten(lines, series, kept);
    if (fits(text)) {
      best = text;
      least = kept + 1;
    } else {
      most = kept - 1;
    }
  }
  return best;
}

function shorten(lines: string[], series: Series[], kept: number): string {
  const cuts = new Map<number, { to: number; note: string }>();
  for (const { entries, note, extraKept } of series) {
    const dropped = entries.slice(kept + extraKept);
    const first = dropped.at(0);
    const last = dropped.at(-1);
    // An outer series comes before those inside it, and wins.
    if (first && last && !cuts.has(first.from)) cuts.set(first.from, { to: last.to, note: note(dropped.length) });
  }
  const result: string[] = [];
  for (let at = 0; at < lines.length; ) {
    const cut = cuts.get(at);
    result.push(cut?.note ?? capLine(lines[at] ?? ''));
    at = cut?.to ?? at + 1;
  }
  return result.join('\n');
}

/** Replaces a very long line, but keeps the marks that make it part of a quote, list or table. */
function capLine(line: string): string {
  if (line.length <= LONGEST_LINE) return line;
  const marks = /^[>\s]*(?:[-*|] )?/.exec(line.slice(0, 80))?.[0];
  return `${marks}… a very long line`;
}

const spanOf = ({ position }: Block): Span => ({ from: (position?.start.line ?? 1) - 1, to: position?.end.line ?? 0 });
const eachLine = (from: number, to: number): Span[] =>
  Array.from({ length: Math.max(0, to - from) }, (_, at) => ({ from: from + at, to: from + at + 1 }));

function seriesIn(block: Block, lines: string[]): Series[] {
  const { from, to } = spanOf(block);
  const column = (block.position?.start.column ?? 1) - 1;
  const indent = (lines[from] ?? '').slice(0, column).replace(/[^>\s]/g, ' ');
  const opening = (at: number): string => lines[at]?.slice(column) ?? '';
  const series = (entries: Span[], before: string, after: string, extraKept = 0): Series => ({
    entries,
    extraKept,
    note: (count) => `${indent}${before}… and ${count} more${after}`,
  });
  const inChildren = (children: Block[]): Series[] => children.flatMap((child) => seriesIn(child, lines));

  if (block.type === 'list') {
    const marker = /^\S+ ?/.exec(opening(from))?.[0].padEnd(2) ?? '- ';
    return [series(block.children.map(spanOf), marker, ''), ...inChildren(block.children)];
  }
  if (block.type === 'listItem' || block.type === 'blockquote') return inChildren(block.children);
  if (block.type === 'code') return [series(eachLine(from + 1, to - 1), '', ' lines', LINES_ALWAYS_KEPT)];
  if (block.type !== 'paragraph') return [];
  const isTable = /^\|?\s*:?-+:?\s*\|[-:|\s]*$/.test(opening(from + 1));
  return [
    isTable ? series(eachLine(from + 2, to), '| ', ' |') : series(eachLine(from, to), '', ' lines', LINES_ALWAYS_KEPT),
  ];
}

/** The series of these blocks, where a section or a `details` element is one entry, and then the series inside those. */
function sectionsOf(blocks: Block[], depth = 0): Series[] {
  const entries: Span[] = [];
  const inner: Series[] = [];
  for (let at = 0; at < blocks.length; ) {
    const { end, body } = groupAt(blocks, at);
    entries.push({ from: spanOf(blocks[at] as Block).from, to: spanOf(blocks[end - 1] as Block).to });
    if (body.length > 0 && depth < MAX_SECTION_DEPTH) inner.push(...sectionsOf(body, depth + 1));
    at = end;
  }
  return [{ entries, extraKept: BLOCKS_ALWAYS_KEPT, note: (count) => `… and ${count} more parts.` }, ...inner];
}

/** A section ends at the next heading that is not below it, or at a rule, which sets a report's closing words apart. */
function groupAt(blocks: Block[], start: number): { end: number; body: Block[] } {
  const first = blocks[start];
  const isSection = first?.type === 'heading';
  const continuesSection = (block?: Block): boolean =>
    isSection && block?.type !== 'thematicBreak' && !(block?.type === 'heading' && block.depth <= first.depth);
  let openDetails = detailsOpenedBy(first);
  let end = start + 1;
  while (end < blocks.length && (openDetails > 0 || continuesSection(blocks[end]))) {
    openDetails += detailsOpenedBy(blocks[end]);
    end += 1;
  }
  // The last block of a `details` element is its closing tag, which must stay.
  return { end, body: blocks.slice(start + 1, isSection ? end : end - 1) };
}

/** How many `details` elements a block opens, less those that it closes. */
function detailsOpenedBy(block: Block | undefined): number {
  if (block?.type !== 'html') return 0;
  return block.value.split(/<details\b/i).length - block.value.split(/<\/details>/i).length;
}
