// Lets a write through only where it lands in an allowed project.
import { cloudOfRequest, trafficRulesOf } from '../clouds/clouds.ts';
import type { Cloud } from '../model/cloud.ts';
import type { Config } from '../model/config.ts';
import { describeRequest, type Exchange, type HttpRequest, isSuccess } from '../model/exchange.ts';
import { TEST_NAME_PREFIX } from '../model/test.ts';
import { isAllowed } from './accounts.ts';

export class ProjectGuard {
  readonly #config: Config;
  readonly #clouds: readonly Cloud[];
  readonly #aliases = new Set<string>();
  /** Resources that allowed writes made, for those whose URL names no project. */
  readonly #made = new Set<string>();

  /** `clouds` are those of the test. They also judge hosts that no cloud owns, such as a custom endpoint. */
  constructor(config: Config, clouds: readonly Cloud[]) {
    this.#config = config;
    this.#clouds = clouds;
  }

  /** Why the request may not be sent; undefined where it may. */
  objectionTo(request: HttpRequest): string | undefined {
    const rules = trafficRulesOf(request);
    if (rules.isRead(request)) return undefined;
    const cloud = cloudOfRequest(request);
    const owners = (cloud ? [cloud] : this.#clouds).flatMap((it) => it.ownersOf(request));
    const foreign = owners.find((owner) => !isAllowed(owner, this.#config) && !this.#aliases.has(owner));
    if (foreign !== undefined) {
      return `${describeRequest(request)} was not sent: it writes to ${foreign}, which is not in allowedProjects`;
    }
    if (!cloud || owners.length > 0) return undefined;
    const path = new URL(rules.resourceOf(request)).pathname;
    const isOwn = path.includes(`/${TEST_NAME_PREFIX}`) || [...this.#made].some((name) => path.endsWith(`/${name}`));
    if (isOwn) return undefined;
    return `${describeRequest(request)} was not sent: it names no project, and nothing shows that this test made the resource`;
  }

  observe(exchange: Exchange): void {
    const { request, response } = exchange;
    if (!isSuccess(response)) return;
    const other = cloudOfRequest(request)?.aliasIn?.(exchange);
    if (other && isAllowed(other.project, this.#config)) this.#aliases.add(other.alias);
    const rules = trafficRulesOf(request);
    if (rules.isRead(request) && !rules.isPoll(request)) return;
    for (const [, name = ''] of response.body.toString().matchAll(/"name":\s*"([^"]+\/[^"]+)"/g)) this.#made.add(name);
  }
}
