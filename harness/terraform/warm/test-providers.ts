// Puts the relay between Terraform and the providers that a Go test serves from its own process.
//
// terraform-plugin-testing makes new providers for every command, and names them in TF_REATTACH_PROVIDERS. Each gets
// a new relay, which has the answers of the one before it.
import { join } from 'node:path';
import type { SensitivePaths } from '../../model/schema.ts';
import { lastSegment } from '../../text/paths.ts';
import { type Answers, type Relay, startRelay } from './relay.ts';
import { type ProtocolVersion, sensitivePathsIn, worksUnasked } from './schema.ts';

/** An entry of TF_REATTACH_PROVIDERS. */
interface Attachment {
  ProtocolVersion: ProtocolVersion;
  Addr: { Network: string; String: string };
}

/** By source address. */
export type Attachments = Record<string, Attachment>;

export interface Relayed {
  /** To give Terraform in place of the test's own. */
  attachments: Attachments;
  /** Of the types that are shown. */
  sensitivePaths(): SensitivePaths;
  close(): void;
}

export const attachmentsIn = (variable: string | undefined): Attachments => JSON.parse(variable || '{}') as Attachments;

export class TestProviders {
  readonly #folder: string;
  readonly #answers = new Map<string, Answers>();
  #socketCount = 0;

  /** The sockets go into `folder`. */
  constructor(folder: string) {
    this.#folder = folder;
  }

  /** For a step that may bring other providers under the same names. */
  forget(): void {
    this.#answers.clear();
  }

  /** Shows Terraform only the types among `words`. */
  async relay(given: Attachments, words: ReadonlySet<string>): Promise<Relayed> {
    const attachments = { ...given };
    const relays: Relay[] = [];
    const readers: (() => SensitivePaths)[] = [];
    /** One provider has several addresses. */
    const sockets = new Map<string, string>();
    for (const [address, attachment] of Object.entries(given)) {
      const { Addr, ProtocolVersion: version } = attachment;
      if (Addr.Network !== 'unix') continue;
      const name = lastSegment(address);
      const socket = sockets.get(Addr.String) ?? this.#newSocket();
      attachments[address] = { ...attachment, Addr: { ...Addr, String: socket } };
      if (sockets.has(Addr.String)) continue;
      sockets.set(Addr.String, socket);

      const answers: Answers = this.#answers.get(name) ?? new Map();
      const relay = await startRelay(socket, Addr.String, { answers });
      relays.push(relay);
      relay.showOnly(words);
      const schema = await relay.schema(version);
      if (worksUnasked(schema)) this.#answers.set(name, answers);
      readers.push(() => sensitivePathsIn(schema, name, version));
    }
    return {
      attachments,
      sensitivePaths: () => new Map(readers.flatMap((read) => [...read()])),
      close() {
        for (const relay of relays) relay.close();
      },
    };
  }

  #newSocket(): string {
    this.#socketCount += 1;
    return join(this.#folder, `${this.#socketCount}.sock`);
  }
}
