// What happened in one session beside its requests. Nothing here is scrubbed yet.

export interface CommandRun {
  args: readonly string[];
  startedAt: number;
  /** Absent while it runs, and for a command that a Go test runs by itself. */
  endedAt?: number;
  /** Gives what it printed, as text for people. */
  printed?(): string;
}

/** A test's files as they were before its destroy. */
export interface Snapshot {
  /** Terraform's files by name. */
  config: ReadonlyMap<string, string>;
  /** Where those are a module's own: its folder. Otherwise they were made from text in the test. */
  moduleFolder?: string;
  /** False for a config with a syntax error. */
  isParsed: boolean;
  state?: Buffer;
}

export class Journal {
  readonly commands: CommandRun[] = [];
  snapshot: Snapshot | undefined;
  /** Of the step that failed, as Terraform prints it. */
  plan: string | undefined;
  /** What a compiled Go test logged. */
  goLog: string | undefined;
  /** Why Terraform has started the providers for every command. */
  whyCold: string | undefined;
  onCommand: ((command: CommandRun) => void) | undefined;

  startCommand(args: readonly string[]): CommandRun {
    const command = { args, startedAt: Date.now() };
    this.commands.push(command);
    this.onCommand?.(command);
    return command;
  }
}
