// A request may name a project by its id or by its number. The number follows from the id, so the way back is remembered.
import { projectNumber } from './ids.ts';
import type { GoogleCloud } from './state.ts';

export function rememberProject(cloud: GoogleCloud, idOrNumber: string): void {
  const number = projectNumber(idOrNumber);
  if (number !== idOrNumber) cloud.projectIds.set(number, idOrNumber);
}

/** The number of a project that no request has named by its id stands for that id. */
export const projectIdOf = (cloud: GoogleCloud, idOrNumber: string): string =>
  cloud.projectIds.get(idOrNumber) ?? idOrNumber;
