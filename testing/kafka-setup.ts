import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { prepareBroker } from '../infra/kafka/broker.ts';
import { messageOf } from '../src/base/errors.ts';
import { QUICK_JAVA } from './kafka-java.ts';

declare module 'vitest' {
  interface ProvidedContext {
    /** The address of the shared broker, unless this machine cannot run one. */
    kafka: string | undefined;
  }
}

/** Starts the broker that test files share. Without one, their tests are skipped. */
export default async function setUp(project: TestProject) {
  const folder = mkdtempSync(join(tmpdir(), 'greenfork-kafka-'));
  const broker = await prepareBroker({ folder, javaFlags: QUICK_JAVA, notify: console.warn }).catch(
    (error) => {
      console.warn(`The tests on Kafka are skipped. ${messageOf(error)}`);
    },
  );
  await broker?.start();
  project.provide('kafka', broker?.address);
  return async () => {
    await broker?.kill();
    rmSync(folder, { recursive: true, force: true });
  };
}
