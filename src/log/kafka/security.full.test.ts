import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { freePort, type LocalBroker, startBroker } from '../../../infra/kafka/broker.ts';
import { collect, temporaryFolder } from '../../../testing/fixtures.ts';
import { freshAddress, hasKafka, kafkaLog } from '../../../testing/kafka.ts';
import { QUICK_JAVA } from '../../../testing/kafka-java.ts';

const PASSWORD = 'correct-horse';
const folder = temporaryFolder();

const variables = (values: Record<string, string>) =>
  Object.fromEntries(Object.entries(values).map(([k, v]) => [`GREENFORK_KAFKA_${k}`, v]));

/** A self-signed certificate for 127.0.0.1 in NAME.pem, with its key in NAME.key. */
function makeCertificate(name: string, ...options: string[]) {
  const subject = ['-subj', `/CN=${name}`, '-addext', 'subjectAltName=IP:127.0.0.1'];
  const files = ['-keyout', `${name}.key`, '-out', `${name}.pem`];
  const request = ['req', '-x509', '-newkey', 'rsa:2048', ...subject, ...files, ...options];
  execFileSync('openssl', request, { cwd: folder, stdio: 'pipe' });
}

describe.runIf(hasKafka)('on a broker with TLS and logins', () => {
  const CA = join(folder, 'broker.pem');
  let broker: LocalBroker;
  let ports: Record<'login' | 'mutual', number>;
  const logAt = (port: number, values: Record<string, string>, host = '127.0.0.1') =>
    kafkaLog(freshAddress(`kafka://${host}:${port}`), variables(values));

  async function roundTrip(port: number, values: Record<string, string>) {
    const log = logAt(port, values);
    await log.append('t', [{ key: 'k', value: 'v' }]);
    return (await collect(log.read('t', new Map()))).flat().map(({ value }) => String(value));
  }

  beforeAll(async () => {
    makeCertificate('broker', '-nodes');
    makeCertificate('client', '-passout', `pass:${PASSWORD}`);
    ports = { login: await freePort(), mutual: await freePort() };
    const module = (name: string, options = '') =>
      `org.apache.kafka.common.security.${name}LoginModule required ${options};`;
    broker = await startBroker({
      folder,
      javaFlags: QUICK_JAVA,
      listeners: {
        LOGIN: { port: ports.login, protocol: 'SASL_SSL' },
        MUTUAL: { port: ports.mutual, protocol: 'SSL' },
      },
      accounts: [256, 512].map((bits) => `SCRAM-SHA-${bits}=[name=me,password=${PASSWORD}]`),
      settings: {
        'ssl.keystore.type': 'PEM',
        'ssl.keystore.key': readFileSync(join(folder, 'broker.key'), 'utf8'),
        'ssl.keystore.certificate.chain': readFileSync(CA, 'utf8'),
        'ssl.truststore.type': 'PEM',
        'ssl.truststore.location': join(folder, 'client.pem'),
        'listener.name.mutual.ssl.client.auth': 'required',
        'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-256,SCRAM-SHA-512',
        'listener.name.login.plain.sasl.jaas.config': module(
          'plain.Plain',
          `user_me="${PASSWORD}"`,
        ),
        'listener.name.login.scram-sha-256.sasl.jaas.config': module('scram.Scram'),
        'listener.name.login.scram-sha-512.sasl.jaas.config': module('scram.Scram'),
      },
    });
  });
  afterAll(() => broker?.kill());

  test.for(['PLAIN', 'scram-sha-256', 'scram-sha-512'])(
    '%s takes only the right password',
    async (SASL) => {
      expect(await roundTrip(ports.login, { CA, SASL, USERNAME: 'me', PASSWORD })).toEqual(['v']);
      await expect(
        roundTrip(ports.login, { CA, SASL, USERNAME: 'me', PASSWORD: 'hunter2' }),
      ).rejects.toThrow(/^(?!.*hunter2).*authentication failed.*GREENFORK_KAFKA_PASSWORD/);
    },
  );

  test('a client certificate is shown, and its key must fit', async () => {
    const CERT = join(folder, 'client.pem');
    const KEY = join(folder, 'client.key');
    expect(await roundTrip(ports.mutual, { CA, CERT, KEY, KEY_PASSWORD: PASSWORD })).toEqual(['v']);
    await expect(roundTrip(ports.mutual, { CA })).rejects.toThrow(/GREENFORK_KAFKA_(CERT|TLS)/);
    expect(() => logAt(ports.mutual, { CA, CERT, KEY })).toThrow(/KEY_PASSWORD/);
  });

  test('an unknown authority or another name is refused, whatever Node.js is told', async () => {
    vi.stubEnv('NODE_TLS_REJECT_UNAUTHORIZED', '0');
    const login = { SASL: 'plain', USERNAME: 'me', PASSWORD };
    await expect(logAt(ports.login, { TLS: 'true', ...login }).topics()).rejects.toThrow(
      /self.signed certificate.*GREENFORK_KAFKA_CA/,
    );
    await expect(logAt(ports.login, { CA, ...login }, 'localhost').topics()).rejects.toThrow(
      /does not match certificate/,
    );
    vi.unstubAllEnvs();
  });

  test('a client that lacks TLS or a login, or has them in vain, is told what to set', async () => {
    for (const lacking of [{}, { CA }] as Record<string, string>[])
      await expect(logAt(ports.login, lacking).topics()).rejects.toThrow(
        /If it needs TLS or a login/,
      );
    await expect(logAt(broker.port, { CA }).topics()).rejects.toThrow(/that the port speaks TLS/);
    await expect(
      logAt(broker.port, { SASL: 'plain', USERNAME: 'me', PASSWORD }).topics(),
    ).rejects.toThrow(/takes no login/);
  });
});
