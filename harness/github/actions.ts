// What GitHub Actions tells a job of its pull request.
import { existsSync } from 'node:fs';
import type { Environment } from '../model/environment.ts';
import { readText } from '../text/file.ts';
import { type Json, jsonAt, parseJson, stringAt } from '../text/json.ts';

/** Outside GitHub Actions, every field is absent. */
export interface Job {
  logUrl?: string;
  /** On a `pull_request` event. The checkout is then a merge commit, which is not `head`. */
  pull?: { number: number; head?: string; author?: string; reviewers: string[]; labels: string[]; isMerged?: boolean };
  /** On a `workflow_run` event: the run that made the report. GitHub does not name a fork's pull request there. */
  run?: { head: string; branch: string };
}

export function readJob(env: Environment): Job {
  const path = env.GITHUB_EVENT_PATH;
  const event = path && existsSync(path) ? parseJson(readText(path)) : undefined;
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository, GITHUB_RUN_ID: id } = env;
  const ownLog = server && repository && id ? `${server}/${repository}/actions/runs/${id}` : undefined;
  const run = jsonAt(event, 'workflow_run');
  return { logUrl: stringAt(run, 'html_url') ?? ownLog, pull: pullOf(jsonAt(event, 'pull_request')), run: runOf(run) };
}

function pullOf(pull: Json | undefined): Job['pull'] {
  const number = jsonAt(pull, 'number');
  if (typeof number !== 'number') return undefined;
  const namesIn = (list: string, key: string): string[] =>
    [jsonAt(pull, list) ?? []].flat().flatMap((entry) => stringAt(entry, key) ?? []);
  const organization = stringAt(pull, 'base', 'repo', 'owner', 'login');
  const teams = namesIn('requested_teams', 'slug').map((slug) => `${organization}/${slug}`);
  return {
    number,
    head: stringAt(pull, 'head', 'sha'),
    author: stringAt(pull, 'user', 'login'),
    reviewers: [...namesIn('requested_reviewers', 'login'), ...teams],
    labels: namesIn('labels', 'name'),
    ...(jsonAt(pull, 'merged') === true && { isMerged: true }),
  };
}

function runOf(run: Json | undefined): Job['run'] {
  const head = stringAt(run, 'head_sha');
  const owner = stringAt(run, 'head_repository', 'owner', 'login');
  return head === undefined ? undefined : { head, branch: `${owner}:${stringAt(run, 'head_branch')}` };
}
