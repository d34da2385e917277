// Sweeps the project that the user's variables name in each cloud.
import { CLOUDS, cloudOfRequest } from '../../clouds/clouds.ts';
import { UsageError } from '../../model/errors.ts';
import type { RunSettings } from '../../runner/settings.ts';
import { type Session, startUpstream } from '../../session/session.ts';
import { openUpstream } from '../../session/upstream.ts';
import type { SweepableCloud } from './client.ts';
import { borrowCredentials, withCredentials } from './credentials.ts';
import { type ProjectSweep, type SweepOptions, sweepProject, sweepUrls } from './sweep.ts';

type SweepChoices = Pick<SweepOptions, 'olderThanMs' | 'deletes' | 'timeoutMs' | 'progress'> & {
  /** Where any are given, these resources are taken, and no others are looked for. */
  urls: readonly string[];
};

export async function sweepProjects(choices: SweepChoices, settings: RunSettings): Promise<ProjectSweep[]> {
  const { config, env } = settings;
  const upstream = await openUpstream(settings.upstream, env, settings.programs);
  try {
    if (upstream.source === 'emulator') {
      throw new UsageError(
        'the embedded emulator keeps nothing after a run. Give the URL that `tfvcr emulator` printed.',
      );
    }
    if (upstream.source === 'imported') throw new UsageError('a go-vcr cassette has no resources to sweep.');
    const id = { service: 'tfvcr', name: 'sweep' };
    // A session refuses a project that is not allowed, so all are started before any request.
    const sessions = cloudsToSweep(choices.urls, settings).map(
      (cloud) => [cloud, startUpstream(upstream, { id, clouds: [cloud], config, env })] as const,
    );
    const sweeps: ProjectSweep[] = [];
    for (const [cloud, session] of sessions) sweeps.push(await sweepSession(cloud, session, choices, settings));
    return sweeps;
  } finally {
    await upstream.close();
  }
}

const urlsIn = (cloud: SweepableCloud, urls: readonly string[]): string[] =>
  urls.filter((url) => cloudOfRequest({ url }) === cloud);

function cloudsToSweep(urls: readonly string[], { env }: RunSettings): SweepableCloud[] {
  const sweepable = CLOUDS.filter((cloud): cloud is SweepableCloud => cloud.sweep !== undefined);
  const foreign = urls.find(
    (url) => !url.startsWith('https://') || !URL.canParse(url) || !cloudOfRequest({ url })?.sweep,
  );
  if (foreign !== undefined) throw new UsageError(`${foreign} is not the URL of a resource in Google Cloud or Azure.`);
  const clouds = sweepable.filter((cloud) => (urls.length > 0 ? urlsIn(cloud, urls).length > 0 : cloud.placeOf(env)));
  if (clouds.length > 0) return clouds;
  const variables = sweepable.map(({ projectVariable }) => projectVariable).join(' or ');
  throw new UsageError(
    `there is no project to sweep. Set ${variables} to one of the allowedProjects in tfvcr.config.ts.`,
  );
}

async function sweepSession(
  cloud: SweepableCloud,
  session: Session,
  choices: SweepChoices,
  settings: RunSettings,
): Promise<ProjectSweep> {
  const { responder, scrubber } = session.recorder;
  const { project } = session.place;
  const [name = ''] = cloud.providers;
  const terraform = await settings.programs.terraform(settings.terraform);
  const provider = await settings.programs.provider(name, settings.providers[name]);
  const progress = (line: string): void => choices.progress(scrubber.redact(line));
  progress(`Looking in ${project}`);
  const signIn = { cloud, session, terraform, provider, route: settings.route, env: settings.env };
  const send = await withCredentials(responder.answer, () => borrowCredentials(signIn));
  const options = { ...choices, cloud, project, send, progress };
  const urls = urlsIn(cloud, choices.urls);
  const sweep = await (urls.length > 0 ? sweepUrls(urls, options) : sweepProject(options));
  for (const item of [...sweep.resources, ...sweep.unlisted]) {
    if (item.error) item.error = scrubber.redact(item.error);
  }
  return sweep;
}
