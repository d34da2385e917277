// Looks a field up as a reader would: bullet by bullet from the top of its page, following links.
import type { DocsEntry, Section } from './page.ts';
import type { DocsSite } from './site.ts';

export type Documented = 'here' | 'by-reference' | 'no';

/** Where the reader stands, and the part of the field's dotted path that is still to be found. */
interface Position {
  page: string;
  section: Section;
  rest: string;
}

interface Reader {
  site: DocsSite;
  mayOpen(page: string): boolean;
}

export function lookUp(site: DocsSite, page: string, field: string): Documented {
  const start = { page, section: site.read(page).root, rest: field };
  if (search({ site, mayOpen: (other) => other === page }, start)) return 'here';
  return search({ site, mayOpen: () => true }, start) ? 'by-reference' : 'no';
}

function search(reader: Reader, start: Position): boolean {
  // Pages refer to each other in circles, so each section is searched for each path only once.
  const searched = new Map<Section, Set<string>>();
  const queue = [start];
  for (const position of queue) {
    const paths = searched.get(position.section) ?? new Set();
    if (paths.has(position.rest)) continue;
    paths.add(position.rest);
    searched.set(position.section, paths);

    if (isDocumentedAt(reader.site, position)) return true;
    queue.push(
      ...followLinks(reader, position),
      ...position.section.entries.flatMap((entry) => enterBullet(reader, position, entry)),
      ...sectionsByWholePath(reader.site, position),
    );
  }
  return false;
}

function isDocumentedAt(site: DocsSite, { page, section, rest }: Position): boolean {
  // `a.b` describes `a` too: exported attributes are often listed by their whole paths alone.
  const isWanted = (name: string): boolean => name === rest || name.startsWith(`${rest}.`);
  if (section.entries.some(({ names }) => names.some(isWanted))) return true;
  const { root, sections } = site.read(page);
  return section === root && rest.includes('.') && sections.some(({ blocks }) => blocks.includes(rest));
}

/** The sections that the links of this section lead to. A link to another page with no known anchor leads to its top. */
function followLinks({ site, mayOpen }: Reader, { page, section, rest }: Position): Position[] {
  return section.links.flatMap((url) => {
    const target = site.follow(page, url);
    if (!target || !mayOpen(target.path)) return [];
    const { root, sections } = site.read(target.path);
    const anchored = sections.filter(({ anchors }) => anchors.includes(target.anchor));
    const found = anchored.length > 0 || target.path === page ? anchored : [root];
    return found.map((linked) => ({ page: target.path, section: linked, rest }));
  });
}

/** Where to read on if the bullet is about a block that holds the field: its links, its own list, the block's section. */
function enterBullet(reader: Reader, { page, rest }: Position, entry: DocsEntry): Position[] {
  const enclosingBlocks = entry.names.filter((name) => rest.startsWith(`${name}.`));
  return enclosingBlocks.flatMap((name) => {
    const inBullet = { page, section: entry, rest: rest.slice(name.length + 1) };
    const linked = followLinks(reader, inBullet);
    // Links are often copied from another bullet. Unless one leads to this block, its section is also sought by name.
    const linksToBlock = linked.some((position) => position.page === page && describes(position.section, name));
    const names = linksToBlock ? [] : [name, ...entry.blocks];
    const named = reader.site.read(page).sections.filter((inner) => names.some((wanted) => describes(inner, wanted)));
    return [...linked, inBullet, ...named.map((section) => ({ ...inBullet, section }))];
  });
}

const describes = ({ blocks }: Section, name: string): boolean =>
  blocks.some((block) => block === name || block.endsWith(`.${name}`));

/** "The `settings.backup` block supports" needs no bullet that leads to it. */
function sectionsByWholePath(site: DocsSite, { page, section: current, rest: field }: Position): Position[] {
  const { root, sections } = site.read(page);
  if (current !== root) return [];
  const hasBullet = (block: string): boolean => root.entries.some(({ names }) => names.includes(block));
  return sections.flatMap((section) =>
    section.blocks
      .filter((block) => field.startsWith(`${block}.`) && !hasBullet(block))
      .map((block) => ({ page, section, rest: field.slice(block.length + 1) })),
  );
}
