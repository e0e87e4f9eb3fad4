import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{cli,consumers,infra,producers,schemas,src}/**/*.test.ts'],
    // These only catch hangs. Speed is measured in bench/.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    maxWorkers: 2,
  },
});
