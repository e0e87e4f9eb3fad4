import { beforeEach, describe } from 'vitest';
import { testBatchesOn, testEngineOn } from '../../testing/contracts/edge-engines.ts';
import { testModelOn } from '../../testing/contracts/edge-model.ts';
import { deviceFor } from '../../testing/devices.ts';

describe.for(['native', 'webgpu'] as const)('%s', (device) => {
  beforeEach(async (context) => void (await deviceFor(device, context)));
  testEngineOn(device);
  testModelOn(device);
  testBatchesOn(device);
});
