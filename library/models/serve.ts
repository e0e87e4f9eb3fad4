import { basename, resolve } from 'node:path';
import * as z from 'zod';
import { isLoopback } from '../../src/base/http.ts';
import { serveModel } from '../../src/signals/models/model-server.ts';
import { integer, text } from '../options/kinds.ts';
import { hostOption, PORT } from '../options/shared.ts';
import { verb } from '../verb.ts';
import { loadPredictor, predictorOptions } from './predictor.ts';

/** Answers over HTTP, on `/decide` and on OpenAI's chat route, until the process ends. */
export const serve = verb(
  'serve',
  {
    model: z.string(),
    host: hostOption,
    port: PORT.default(8000),
    name: text('<name>')
      .optional()
      .describe("the model's name for clients (default: that of its folder)"),
    maxRequests: integer(1, 1024)
      .default(32)
      .describe('requests under way or waiting; further ones get 429'),
    ...predictorOptions,
  },
  async (options, report): Promise<{ url: string; name: string }> => {
    const { model, host, port, maxRequests, name = basename(resolve(model)) } = options;
    const key = process.env.GREENFORK_API_KEY;
    const predictor = await loadPredictor(model, options, report);
    await predictor.warmUp();
    const server = await serveModel(predictor, {
      host,
      port,
      name,
      maxRequests,
      key,
      onFault: report.notify,
    });
    if (!isLoopback(host) && !key)
      report.notify(
        `Anyone who reaches ${host} can use the model. Set GREENFORK_API_KEY to ask for a key.`,
      );
    return { url: server.url, name };
  },
);
