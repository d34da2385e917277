// Which project each cloud's provider works in, and with whose credentials.
import type { Cloud, Place } from '../model/cloud.ts';
import type { Config } from '../model/config.ts';
import type { Environment } from '../model/environment.ts';
import { UsageError } from '../model/errors.ts';
import type { CassetteSource } from '../model/result.ts';

export interface Account {
  cloud: Cloud;
  place: Place;
  /** The user's variables, where the provider gets the user's credentials. */
  env?: Environment;
}

export const isAllowed = (project: string, { allowedProjects = [] }: Config): boolean =>
  allowedProjects.some((allowed) => allowed.toLowerCase() === project.toLowerCase());

/** A UsageError where the upstream is real and the project is not one that the config allows. */
export function accountFor(cloud: Cloud, source: CassetteSource, config: Config, env: Environment): Account {
  if (source === 'imported') {
    // The region and the zone are the user's, since they must be those of the file.
    const place = cloud.placeOf({ ...env, [cloud.projectVariable]: cloud.placeholder.project });
    return { cloud, place: place ?? cloud.placeholder };
  }
  if (source === 'emulator') return { cloud, place: { ...cloud.placeholder, project: cloud.emulatedProject } };
  const place = cloud.placeOf(env);
  if (place === undefined) {
    throw new UsageError(
      `${cloud.projectVariable} is not set. Set it, in .env if you like, to one of the allowedProjects in tfvcr.config.ts, or pass --upstream emulator.`,
    );
  }
  if (!isAllowed(place.project, config)) {
    throw new UsageError(
      `${place.project} (from ${cloud.projectVariable}) is not in allowedProjects. Tests make and destroy real resources there; if that is what you want, add it in tfvcr.config.ts:\n  export default { allowedProjects: [${JSON.stringify(place.project)}] };`,
    );
  }
  const needsNoCredentials = source === 'custom' && cloud.hasCredentials?.(env) === false;
  return { cloud, place, env: needsNoCredentials ? undefined : env };
}

/** In the embedded emulator a test may also write to that emulator's project, and to the placeholder if it spells it out. */
export function configForGuard(config: Config, source: CassetteSource, clouds: readonly Cloud[]): Config {
  if (source !== 'emulator') return config;
  const emulated = clouds.flatMap(({ emulatedProject, placeholder, accountVariables = [] }) => [
    emulatedProject,
    placeholder.project,
    ...accountVariables.flatMap((variable) => variable.ownerOf?.(variable.emulated) ?? []),
  ]);
  return { ...config, allowedProjects: [...emulated, ...(config.allowedProjects ?? [])] };
}
