// Looks a field up as a reader would: bullet by bullet from the top of its page, following links.
import type { Page, Section } from './page.ts';
import type { Site } from './site.ts';

export type Documented = 'here' | 'by-reference' | 'no';

/** Where the reader stands, and the names that are still to be found. */
interface Place {
  page: string;
  section: Section;
  rest: string;
}

export function lookUp(site: Site, page: string, field: string): Documented {
  const start = { page, section: site.read(page).root, rest: field };
  if (search(site, start, (place) => place.page === page)) return 'here';
  return search(site, start, () => true) ? 'by-reference' : 'no';
}

function search(site: Site, start: Place, mayEnter: (place: Pick<Place, 'page'>) => boolean): boolean {
  // Pages refer to each other in circles.
  const visited = new Map<Section, Set<string>>();
  const queue = [start];
  for (const { page, section, rest } of queue) {
    const seen = visited.get(section) ?? new Set();
    if (seen.has(rest)) continue;
    visited.set(section, seen.add(rest));

    const linkedFrom = ({ links }: Section): Omit<Place, 'rest'>[] =>
      links.flatMap((url) => {
        const target = site.follow(page, url);
        return target && mayEnter({ page: target.path }) ? sectionsAt(site, page, target) : [];
      });
    queue.push(...linkedFrom(section).map((place) => ({ ...place, rest })));
    for (const entry of section.entries) {
      // `a.b` describes `a` too: exported attributes are often listed by their whole paths alone.
      if (entry.names.some((name) => name === rest || name.startsWith(`${rest}.`))) return true;
      for (const name of entry.names.filter((candidate) => rest.startsWith(`${candidate}.`))) {
        const linked = linkedFrom(entry);
        // Links are often copied from another bullet, so one that leads to a block of another name settles nothing.
        const isSettled = linked.some((place) => place.page === page && describes(place.section, name));
        const names = isSettled ? [] : [name, ...entry.blocks];
        const named = site.read(page).sections.filter((inner) => names.some((wanted) => describes(inner, wanted)));
        const places = [...linked, ...[entry, ...named].map((inner) => ({ page, section: inner }))];
        queue.push(...places.map((place) => ({ ...place, rest: rest.slice(name.length + 1) })));
      }
    }
    const { root, sections } = site.read(page);
    if (section !== root) continue;
    if (rest.includes('.') && sections.some(({ blocks }) => blocks.includes(rest))) return true;
    queue.push(...sectionsByWholePath({ root, sections }, page, rest));
  }
  return false;
}

function sectionsAt(site: Site, from: string, target: { path: string; anchor: string }): Omit<Place, 'rest'>[] {
  const { root, sections } = site.read(target.path);
  const anchored = sections.filter(({ anchors }) => anchors.includes(target.anchor));
  const found = anchored.length > 0 || target.path === from ? anchored : [root];
  return found.map((section) => ({ page: target.path, section }));
}

const describes = ({ blocks }: Section, name: string): boolean =>
  blocks.some((block) => block === name || block.endsWith(`.${name}`));

/** "The `settings.backup` block supports" needs no bullet that leads to it. */
function sectionsByWholePath({ root, sections }: Page, page: string, field: string): Place[] {
  const hasBullet = (block: string): boolean => root.entries.some(({ names }) => names.includes(block));
  return sections.flatMap((section) =>
    section.blocks
      .filter((block) => field.startsWith(`${block}.`) && !hasBullet(block))
      .map((block) => ({ page, section, rest: field.slice(block.length + 1) })),
  );
}
