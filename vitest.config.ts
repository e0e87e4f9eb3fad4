import { defineConfig } from 'vitest/config';

const ALL = ['{cli,consumers,examples,infra,library,producers,schemas,src}/**/*.test.ts'];

/** These share a broker, which is started only if one of them runs. */
const ON_KAFKA = ['src/log/event-log.test.ts', '{cli,infra,src}/**/*kafka*{,/*}.test.ts'];

export default defineConfig({
  test: {
    // These only catch hangs. Speed is measured in bench/.
    testTimeout: 400_000,
    hookTimeout: 400_000,
    maxWorkers: 2,
    projects: [
      { extends: true, test: { name: 'core', include: ALL, exclude: ON_KAFKA } },
      {
        extends: true,
        test: { name: 'kafka', include: ON_KAFKA, globalSetup: 'testing/kafka-setup.ts' },
      },
    ],
  },
});
