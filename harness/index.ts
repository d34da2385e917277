// What suites and tfvcr.config.ts import.
export type { Config, Exemption, ScrubRule, TrafficRule } from './model/config.ts';
export type { Failure, FailureKind, RunResult, TestResult } from './model/result.ts';
export type {
  Action,
  ConfigStep,
  ExpectedRequest,
  ExpectedValue,
  ImportStep,
  Intercept,
  StateCheck,
  Step,
  StepContext,
} from './model/test.ts';
export { defineConfig, defineSuite, type Suite, type SuiteTest } from './suite/define.ts';
