import { defineConfig } from 'vitest/config';
import { NoSkips } from './testing/no-skips.ts';

const FOLDERS = '{cli,consumers,examples,infra,library,producers,python,schemas,src}';

/** `npm run test:full` runs these. They need more than the packages and SUMO, or take long. */
const FULL = `${FOLDERS}/**/*.full.test.ts`;

/** These share a broker, which is started only if one of them runs. */
const ON_KAFKA = `${FOLDERS}/**/*kafka*{,/*}.full.test.ts`;

const COMMON = {
  // These only catch hangs. Speed is measured in bench/.
  testTimeout: 400_000,
  hookTimeout: 400_000,
  env: {
    // Otherwise libraries that can read S3 ask a cloud's metadata service for credentials.
    AWS_EC2_METADATA_DISABLED: 'true',
    // Without a GPU, WebGPU runs on Chromium's driver for the CPU. Debian 12's Mesa is too old for it.
    VK_ADD_DRIVER_FILES: '/usr/lib/chromium/vk_swiftshader_icd.json',
  },
};

export default defineConfig({
  test: {
    maxWorkers: 2,
    reporters: process.env.CI ? [new NoSkips(), 'default'] : ['default'],
    projects: [
      { test: { ...COMMON, name: 'quick', include: [`${FOLDERS}/**/*.test.ts`], exclude: [FULL] } },
      { test: { ...COMMON, name: 'full', include: [FULL], exclude: [ON_KAFKA] } },
      {
        test: {
          ...COMMON,
          name: 'kafka',
          include: [ON_KAFKA],
          globalSetup: 'testing/kafka-setup.ts',
        },
      },
    ],
  },
});
