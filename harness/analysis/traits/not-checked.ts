// What a review says of the breaking changes that it could not look for.
import { counted } from '../../text/markdown.ts';
import type { SourceReview } from './compare.ts';

const MOST_NAMES = 10;

const WITHOUT_SOURCE =
  'A schema does not show a changed default, a new ForceNew, a removed diff suppression, a new ExactlyOneOf or ' +
  'stricter validation, so these breaking changes were not checked. They are found in the Go code, where --repo and ' +
  '--base name a change to it. An upgrade test, whose steps name the old and the new version in providers, finds them too.';

const BEYOND_SOURCE =
  'Defaults, ForceNew, diff suppression, enums, ConflictsWith and ExactlyOneOf were compared as the Go schemas of ' +
  'resources and data sources declare them. Other validation, the provider block, and what functions do when they run ' +
  'were not checked. An upgrade test, whose steps name the old and the new version in providers, tries those.';

export function whatSourceLeavesOut(source: SourceReview | undefined): string[] {
  if (!source) return [WITHOUT_SOURCE];
  const { notFound } = source;
  if (notFound.length === 0) return [BEYOND_SOURCE];
  const names = notFound.slice(0, MOST_NAMES).join(', ') + (notFound.length > MOST_NAMES ? ', …' : '');
  const count = counted(notFound.length, 'resource');
  return [BEYOND_SOURCE, `The Go code of ${count} was not found, so only their schemas were compared: ${names}`];
}
