// Lets a write through only where it lands in an allowed project, or in what the test itself has made.
import { cloudOfRequest } from '../clouds/clouds.ts';
import { configuredRules } from '../clouds/configured.ts';
import type { Cloud } from '../model/cloud.ts';
import type { Config } from '../model/config.ts';
import { describeRequest, type Exchange, type Handler, type HttpRequest, isSuccess } from '../model/exchange.ts';
import type { Target } from '../model/ownership.ts';
import { isAllowed } from './accounts.ts';
import type { Clusters } from './forwarding.ts';
import { readBeside } from './own-requests.ts';

/** A tag binding's value has a key, which has a project. */
const MOST_PARENTS = 3;

export class ProjectGuard {
  readonly #config: Config;
  readonly #clouds: readonly Cloud[];
  readonly #ask: Handler;
  readonly #clusters: Clusters;
  /** The numbers of allowed projects, by their ids. */
  readonly #numbers = new Map<string, string>();
  /** The names of what allowed writes have made, and of what has been found to lie in an allowed project. */
  readonly #ownNames = new Set<string>();

  /**
   * `clouds` are those of the test. They also judge hosts that no cloud owns, such as a custom endpoint.
   * `ask` sends the reads that find out whose a resource is.
   */
  constructor(config: Config, clouds: readonly Cloud[], ask: Handler, clusters: Clusters = new Map()) {
    this.#config = config;
    this.#clouds = clouds;
    this.#ask = ask;
    this.#clusters = clusters;
  }

  /** Why the request may not be sent; undefined where it may. */
  async objectionTo(request: HttpRequest): Promise<string | undefined> {
    const cloud = cloudOfRequest(request);
    // A rule in the config that calls a cloud's write a read must not lift the guard.
    const rules = cloud?.traffic ?? configuredRules(this.#config)(request);
    if (rules.isRead(request)) return undefined;
    const reason = await this.#judge(this.#asWriteToCluster(request) ?? request);
    return reason && `${describeRequest(request)} was not sent: ${reason}`;
  }

  /** Learns the names of what the test has made. */
  observe(exchange: Exchange): void {
    const { request, response } = exchange;
    const cloud = cloudOfRequest(request);
    if (cloud === undefined || !isSuccess(response)) return;
    const { traffic, ownership } = cloud;
    const isOwnPoll = traffic.isPoll(request) && ownership.targetsOf(request).some(({ name }) => this.#isOwn(name));
    if (traffic.isRead(request) && !isOwnPoll) return;
    for (const name of ownership.namesMadeIn?.(exchange) ?? []) this.#ownNames.add(name);
  }

  /** A write inside a cluster is one to the project of that cluster. */
  #asWriteToCluster(request: HttpRequest): HttpRequest | undefined {
    const cluster = this.#clusters.get(new URL(request.url).host);
    return cluster && readBeside(request, cluster.url);
  }

  async #judge(request: HttpRequest): Promise<string | undefined> {
    const cloud = cloudOfRequest(request);
    if (cloud === undefined) return this.#judgeOtherHost(request);
    const targets = cloud.ownership.targetsOf(request);
    if (targets.length === 0) return 'it names no project';
    return this.#firstObjection(targets, request, cloud);
  }

  /** Such a host need not name a project. */
  async #judgeOtherHost(request: HttpRequest): Promise<string | undefined> {
    for (const cloud of this.#clouds) {
      const named = cloud.ownership.targetsOf(request).filter(({ ownerUrl }) => ownerUrl === undefined);
      const objection = await this.#firstObjection(named, request, cloud);
      if (objection) return objection;
    }
    return undefined;
  }

  async #firstObjection(targets: readonly Target[], request: HttpRequest, cloud: Cloud): Promise<string | undefined> {
    for (const target of targets) {
      const foreign = await this.#foreignOwnerOf(target, request, cloud, MOST_PARENTS);
      if (foreign === undefined) continue;
      if (foreign.ownerUrl) return `it writes to ${target.owner}, and nothing shows that this is in an allowed project`;
      const by = foreign === target ? '' : `${target.owner} of `;
      return `it writes to ${by}${foreign.owner}, which is not in allowedProjects`;
    }
    return undefined;
  }

  /** Undefined where the target may be written to. */
  async #foreignOwnerOf(target: Target, write: HttpRequest, cloud: Cloud, depth: number): Promise<Target | undefined> {
    const { name, owner, ownerUrl } = target;
    if (isAllowed(owner, this.#config) || this.#isOwn(name) || this.#isOwn(`projects/${owner}`)) return undefined;
    if (ownerUrl === undefined) return (await this.#isAllowedNumber(owner, write, cloud)) ? undefined : target;

    const request = readBeside(write, ownerUrl);
    const response = await this.#ask(request);
    const deletesNothing = write.method === 'DELETE' && cloud.isGone(response, { isDeleteAccepted: false });
    if (deletesNothing) return undefined;
    const parent = isSuccess(response) ? cloud.ownership.parentIn?.({ request, response }) : undefined;
    if (parent === undefined || depth === 0) return target;
    const foreign = await this.#foreignOwnerOf(parent, write, cloud, depth - 1);
    if (foreign === undefined) this.#ownNames.add(owner);
    return foreign;
  }

  #isOwn(name: string): boolean {
    return [...this.#ownNames].some((own) => name === own || name.startsWith(`${own}/`) || name.startsWith(`${own}:`));
  }

  async #isAllowedNumber(owner: string, write: HttpRequest, { ownership }: Cloud): Promise<boolean> {
    const { projectNumbers } = ownership;
    if (projectNumbers === undefined || !/^\d+$/.test(owner)) return false;
    for (const project of this.#config.allowedProjects ?? []) {
      const url = projectNumbers.urlFor(project);
      if (url !== undefined && !this.#numbers.has(project)) {
        const number = projectNumbers.numberIn(await this.#ask(readBeside(write, url)));
        if (number !== undefined) this.#numbers.set(project, number);
      }
      if (this.#numbers.get(project) === owner) return true;
    }
    return false;
  }
}
