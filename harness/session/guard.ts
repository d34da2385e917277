// Lets a write through only where it lands in an allowed project.
import { cloudOfRequest, trafficRulesOf } from '../clouds/clouds.ts';
import { configuredRules } from '../clouds/configured.ts';
import type { Cloud } from '../model/cloud.ts';
import type { Config } from '../model/config.ts';
import { describeRequest, type Exchange, type HttpRequest, isSuccess } from '../model/exchange.ts';
import { TEST_NAME_PREFIX } from '../model/test.ts';
import { isAllowed } from './accounts.ts';

/** A name with its collection, such as `"name": "tagKeys/123"`. */
const RESOURCE_NAME = /"name":\s*"([^"]+\/[^"]+)"/g;

export class ProjectGuard {
  readonly #config: Config;
  readonly #clouds: readonly Cloud[];
  /** Other names of allowed projects, such as their numbers. */
  readonly #aliases = new Set<string>();
  /** The names of the resources that allowed writes made. A later write to one of them may name no project. */
  readonly #madeNames = new Set<string>();

  /** `clouds` are those of the test. They also judge hosts that no cloud owns, such as a custom endpoint. */
  constructor(config: Config, clouds: readonly Cloud[]) {
    this.#config = config;
    this.#clouds = clouds;
  }

  /** Why the request may not be sent; undefined where it may. */
  objectionTo(request: HttpRequest): string | undefined {
    const cloud = cloudOfRequest(request);
    // A rule in the config that calls a cloud's write a read must not lift the guard.
    const rules = cloud?.traffic ?? configuredRules(this.#config)(request);
    if (rules.isRead(request)) return undefined;
    const refusal = `${describeRequest(request)} was not sent`;
    const owners = (cloud ? [cloud] : this.#clouds).flatMap((it) => it.ownersOf(request));
    const foreign = owners.find((owner) => !isAllowed(owner, this.#config) && !this.#aliases.has(owner));
    if (foreign !== undefined) return `${refusal}: it writes to ${foreign}, which is not in allowedProjects`;
    // A host that no cloud owns, such as a cluster's own API, has no projects to name.
    const lacksOwner = cloud !== undefined && owners.length === 0;
    if (lacksOwner && !this.#isMadeByTest(request)) {
      return `${refusal}: it names no project, and nothing shows that this test made the resource`;
    }
    return undefined;
  }

  /** Learns from an answer the other names of allowed projects, and the names of what the test has made. */
  observe(exchange: Exchange): void {
    const { request, response } = exchange;
    if (!isSuccess(response)) return;
    const revealed = cloudOfRequest(request)?.aliasIn?.(exchange);
    if (revealed && isAllowed(revealed.project, this.#config)) this.#aliases.add(revealed.alias);
    const rules = trafficRulesOf(request);
    const reportsOnWrite = !rules.isRead(request) || rules.isPoll(request);
    if (!reportsOnWrite) return;
    for (const [, name = ''] of response.body.toString().matchAll(RESOURCE_NAME)) this.#madeNames.add(name);
  }

  #isMadeByTest(request: HttpRequest): boolean {
    const path = new URL(trafficRulesOf(request).resourceOf(request)).pathname;
    return path.includes(`/${TEST_NAME_PREFIX}`) || [...this.#madeNames].some((name) => path.endsWith(`/${name}`));
  }
}
