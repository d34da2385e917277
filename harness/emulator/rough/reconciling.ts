// Some reads after a write has ended, a cluster is RECONCILING for a few reads, as when GKE resizes or repairs its
// control plane by itself (TPG 3385, 1643).
import { textAt } from '../google/fields.ts';
import { projectNumber } from '../google/ids.ts';
import { type Habit, messageIn, pathOf, withFields } from './habit.ts';

const CLUSTER = /\/projects\/([^/]+)\/(?:locations|zones)\/([^/]+)\/clusters\/([^/:]+)/;

interface Countdown {
  calmReads: number;
  reconcilingReads: number;
}

/** The same for every path or link to a cluster or its pools, whether it has the project's id or its number. */
function clusterIn(link: string): string | undefined {
  const [, project, location, name] = CLUSTER.exec(link) ?? [];
  return project && `${projectNumber(project)}/${location}/${name}`;
}

export const reconciling: Habit = (next, dice) => {
  const countdowns = new Map<string, Countdown>();

  function startCountdown(cluster: string): void {
    countdowns.set(cluster, { calmReads: dice.between(1, 6), reconcilingReads: dice.between(2, 3) });
  }

  /** Counts one read of a cluster that is at rest, and says whether that read finds it reconciling. */
  function countRead(cluster: string): boolean {
    const countdown = countdowns.get(cluster);
    if (!countdown) return false;
    if (countdown.calmReads > 0) {
      countdown.calmReads -= 1;
      return false;
    }
    countdown.reconcilingReads -= 1;
    if (countdown.reconcilingReads === 0) countdowns.delete(cluster);
    return true;
  }

  return async (request) => {
    const response = await next(request);
    const message = messageIn(response);
    if (request.method !== 'GET') {
      const target = clusterIn(textAt(message, 'targetLink'));
      if (target) startCountdown(target);
      return response;
    }
    const path = pathOf(request);
    const cluster = /\/clusters\/[^/]+$/.test(path) && clusterIn(path);
    if (!cluster || message.status !== 'RUNNING') return response;
    return countRead(cluster) ? withFields(response, { status: 'RECONCILING' }) : response;
  };
};
