// Sweeps the project that the user's variables name in each cloud.
import { CLOUDS } from '../../clouds/clouds.ts';
import { UsageError } from '../../model/errors.ts';
import type { RunSettings } from '../../runner/settings.ts';
import { type Session, startUpstream } from '../../session/session.ts';
import { openUpstream } from '../../session/upstream.ts';
import type { SweepableCloud } from './client.ts';
import { borrowCredentials, withCredentials } from './credentials.ts';
import { type ProjectSweep, type SweepOptions, sweepProject } from './sweep.ts';

type Orders = Pick<SweepOptions, 'olderThanMs' | 'deletes' | 'timeoutMs' | 'progress'>;

export async function sweepProjects(orders: Orders, settings: RunSettings): Promise<ProjectSweep[]> {
  const { config, user } = settings;
  const upstream = await openUpstream(settings.upstream, user);
  try {
    if (upstream.source === 'emulator') {
      throw new UsageError(
        'the embedded emulator keeps nothing after a run. Give the URL that `tfvcr emulator` printed.',
      );
    }
    // A session refuses a project that is not allowed, so all are started before any request.
    const sessions = cloudsToSweep(settings).map(
      (cloud) => [cloud, startUpstream(upstream, { clouds: [cloud], config, user, onWait() {} })] as const,
    );
    const sweeps: ProjectSweep[] = [];
    for (const [cloud, session] of sessions) sweeps.push(await sweepSession(cloud, session, orders, settings));
    return sweeps;
  } finally {
    await upstream.close();
  }
}

function cloudsToSweep({ user }: RunSettings): SweepableCloud[] {
  const sweepable = CLOUDS.filter((cloud): cloud is SweepableCloud => cloud.sweep !== undefined);
  const clouds = sweepable.filter((cloud) => cloud.placeOf(user));
  if (clouds.length > 0) return clouds;
  const variables = sweepable.map(({ projectVariable }) => projectVariable).join(' or ');
  throw new UsageError(
    `there is no project to sweep. Set ${variables} to one of the allowedProjects in tfvcr.config.ts.`,
  );
}

async function sweepSession(
  cloud: SweepableCloud,
  session: Session,
  orders: Orders,
  settings: RunSettings,
): Promise<ProjectSweep> {
  const { source, scrubber } = session.recorder;
  const { project } = session.place;
  const [name = ''] = cloud.providers;
  const terraform = await settings.programs.terraform(settings.terraform);
  const provider = await settings.programs.provider(name, settings.providers[name]);
  const progress = (line: string): void => orders.progress(scrubber.redact(line));
  progress(`Looking in ${project}`);
  const lender = { cloud, session, terraform, provider, route: settings.route, user: settings.user };
  const send = await withCredentials(source.answer, () => borrowCredentials(lender));
  const sweep = await sweepProject({ ...orders, cloud, project, send, progress });
  for (const item of [...sweep.resources, ...sweep.unlisted]) item.error &&= scrubber.redact(item.error);
  return sweep;
}
