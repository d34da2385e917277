// Reads a docs page into sections of field bullets, with the links that lead from one to the next.
import type { ListItem, Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';

export interface Section {
  /** The `#names` by which links refer to the section. */
  anchors: string[];
  /** The blocks that the section says it describes, as names or dotted paths. */
  blocks: string[];
  /** The links of its first line, as in "has the same fields as …". */
  links: string[];
  entries: DocsEntry[];
}

/** One bullet. Its `entries` are the bullets under it, and its `blocks` those that it names: "a `rule` block". */
export interface DocsEntry extends Section {
  /** Names, or dotted paths such as `network_interface.name`. */
  names: string[];
  /** Every name in its text. */
  mentions: string[];
}

export interface Page {
  /** The fields at the top of the resource. */
  root: Section;
  sections: Section[];
}

const INTRODUCES_BLOCK = /`\s+(\(.*?\) )?((sub-?)?blocks?|objects?|list|nested|supports?|exports?|contains:)/;
const REFERS_TO_RESOURCE = /\b(all|same)\s+(\w+\s+){0,2}(arguments|attributes|fields)\b/i;
/** The Terraform Registry's marks for notes and warnings: `->`, `~>` and `!>`. */
const NOTE = /^[-~!]>/;
const FRONT_MATTER = /^---\n.*?\n---\n/s;
const INDENT_BEFORE_ANCHOR = /^[ \t]*(?=<a\s+(name|id)=)/gm;

export function parsePage(markdown: string): Page {
  // Pages often indent a block's first line or put it right under a bullet, where Markdown makes it part of the bullet.
  const { children } = fromMarkdown(markdown.replace(FRONT_MATTER, '').replace(INDENT_BEFORE_ANCHOR, '\n'));
  const urls = new Map(children.flatMap((node) => (node.type === 'definition' ? [[node.identifier, node.url]] : [])));
  const page: Page = { root: { anchors: [], blocks: [], links: [], entries: [] }, sections: [] };
  let current = page.root;
  // An anchor on a line of its own belongs to what follows.
  let pendingAnchors: string[] = [];
  function attachAnchors(): void {
    current.anchors.push(...pendingAnchors);
    pendingAnchors = [];
  }
  for (const node of children) {
    if (node.type === 'list') {
      attachAnchors();
      current.entries.push(...withFollowersAsChildren(node.children.flatMap((item) => entriesOf(item, urls))));
      continue;
    }
    if (node.type === 'thematicBreak') {
      if (current.entries.length > 0) current = page.root;
      continue;
    }
    pendingAnchors.push(...anchorsIn(node));
    const opened = sectionOpenedBy(node, pendingAnchors.length > 0);
    if (opened === 'root') {
      current = page.root;
      attachAnchors();
    } else if (opened) {
      current = { anchors: [], blocks: opened, links: linksIn(node, urls), entries: [] };
      page.sections.push(current);
      attachAnchors();
    } else if (REFERS_TO_RESOURCE.test(wordsOf(node))) {
      // "All arguments of `google_compute_instance` are supported" sends the reader on, with or without a link.
      current.links.push(...linksIn(node, urls), ...namesIn(wordsOf(node)));
    }
  }
  return page;
}

/** The blocks that the bullets after this node describe. Undefined where the section before it goes on. */
function sectionOpenedBy(node: Nodes, hasAnchor: boolean): 'root' | string[] | undefined {
  const words = wordsOf(node).trim();
  // "A `rule` block within the `policy` block" describes only the first.
  const named = namesIn(words.split(/\s(?:within|inside|under)\s|(?<=block)\s+(?:in|for|of)\s/)[0] ?? '');
  if (node.type === 'paragraph') {
    const introduces = INTRODUCES_BLOCK.test(words) && /:\W*$|\b(support|contain|export)s?\b/.test(words);
    return words !== '' && (hasAnchor || (introduces && !NOTE.test(words))) ? named : undefined;
  }
  if (node.type !== 'heading') return undefined;
  if (named.length > 0 && node.depth > 1) return named;
  if (/^(timeouts|import|examples?)\b/i.test(words)) return [];
  if (node.depth <= 2 || /^(argument|attribute)s? reference/i.test(words)) return 'root';
  if (/^(required|optional|read-only)$/i.test(words)) return undefined;
  // A heading such as "Node Config block" describes `node_config`.
  const title = words.toLowerCase().replace(/( configuration)? (block|argument)s?.*$/, '');
  return [title.replaceAll(' ', '_')];
}

/** A bullet may name `a.b` in its text, and leave `b` to a later bullet that is not indented. */
function withFollowersAsChildren(entries: DocsEntry[]): DocsEntry[] {
  return entries.map((entry, index) => {
    const isNamed = ({ names }: DocsEntry): boolean =>
      names.some((name) => entry.mentions.includes(`${entry.names[0]}.${name}`));
    return { ...entry, entries: [...entry.entries, ...entries.slice(index + 1).filter(isNamed)] };
  });
}

type Urls = ReadonlyMap<string, string>;

function entriesOf(item: ListItem, urls: Urls): DocsEntry[] {
  const own = item.children.filter((child) => child.type !== 'list');
  const entries = item.children.flatMap((child) =>
    child.type === 'list' ? child.children.flatMap((inner) => entriesOf(inner, urls)) : [],
  );
  const words = own.map(wordsOf).join(' ').trim();
  // `a`, or several at once: `a` or `b`, `member/members`, and a bare name that links to its block.
  const lead = /^`[^`]+`(\s*(,|\/|or|and)\s*`[^`]+`)*|^[a-z]\w*(?=\s+- )/.exec(words)?.[0] ?? '';
  const names = namesIn(`\`${lead.replaceAll('/', '` `')}\``.replaceAll('``', '`'));
  if (names.length === 0) return entries;
  const blocks = namesIn(words.match(/`[^`]+` blocks?\b/g)?.join(' ') ?? '');
  // "Set `enabled = true`" is all that a block with one field needs.
  const shown = [...words.matchAll(/`(\w+)\s*=[^`]+`/g)].map(([, name]) => `${names[0]}.${name}`);
  return [
    {
      names: [...names, ...shown],
      mentions: namesIn(words),
      blocks,
      entries,
      anchors: [],
      links: own.flatMap((child) => linksIn(child, urls)),
    },
  ];
}

/** The field names in backticks, without indexes: `a.0.b`, `a.#.b` and `a[0].b` are all `a.b`. */
const namesIn = (words: string): string[] =>
  [...words.matchAll(/`\s*([a-z_][\w.*#[\]]*)\s*`/gi)].map(([, name = '']) =>
    name.replace(/\[[^\]]*\]|\.(\d+|[#*N])(?=\.|$)/g, ''),
  );

const partsOf = (node: Nodes): Nodes[] => ('children' in node ? [node, ...node.children.flatMap(partsOf)] : [node]);

/** The text, with code in backticks. */
const wordsOf = (node: Nodes): string => partsOf(node).map(ownWordsOf).join('');

function ownWordsOf(node: Nodes): string {
  if (node.type === 'inlineCode') return `\`${node.value}\``;
  return node.type === 'text' ? node.value : '';
}

const linksIn = (node: Nodes, urls: Urls): string[] =>
  partsOf(node).flatMap((part) => {
    if (part.type === 'linkReference') return urls.get(part.identifier) ?? [];
    return part.type === 'link' ? part.url : [];
  });

function anchorsIn(node: Nodes): string[] {
  const html = partsOf(node).flatMap((part) => (part.type === 'html' ? part.value : []));
  const written = [...html.join('').matchAll(/<a\s+(?:name|id)=["']([^"']+)["']/gi)].map(([, name = '']) => name);
  if (node.type !== 'heading') return written;
  // A heading is also an anchor, under the name that GitHub derives from its words.
  const title = wordsOf(node).trim().toLowerCase();
  return [...written, title.replace(/[^\w -]/g, '').replaceAll(' ', '-')];
}
