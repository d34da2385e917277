// Regions and their zones. A region is known by the shape of its name, as Google keeps adding them.
const REGION = /^(africa|asia|australia|europe|me|northamerica|southamerica|us)-[a-z]+\d+$/;

/** The regions whose zones are not a, b and c. */
const ZONE_LETTERS: Record<string, string> = { 'europe-west1': 'bcd', 'us-central1': 'abcf', 'us-east1': 'bcd' };

/** The regions whose zones appear in Compute's list of zones. */
export const LISTED_REGIONS = [
  'asia-east1',
  'europe-west1',
  'europe-west4',
  'us-central1',
  'us-east1',
  'us-east4',
  'us-west1',
];

export const regionOf = (location: string): string => location.replace(/-[a-z]$/, '');

export const isZone = (location: string): boolean => regionOf(location) !== location;

export const zonesOf = (region: string): string[] =>
  [...(ZONE_LETTERS[region] ?? 'abc')].map((letter) => `${region}-${letter}`);

export const locationExists = (location: string): boolean => REGION.test(regionOf(location));
