import { RULE_NAMES } from '../schemas/signals.ts';
import { deviceFlag } from './devices.ts';
import { choice, optional } from './options.ts';

export const predictorFlags = {
  rules: optional(
    choice(...RULE_NAMES),
    'whose states a model from another tool reads (default: cycle)',
  ),
  device: deviceFlag,
};
