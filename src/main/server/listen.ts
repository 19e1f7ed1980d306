import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { InputError, messageOf } from '../../shared/errors.ts';
import { errorCode } from '../files/text-file.ts';

export const LOOPBACK = '127.0.0.1';

/** Resolves to the port, which for 0 is a free one. */
export async function listenOnLoopback(server: Server, port: number): Promise<number> {
  await once(server.listen(port, LOOPBACK), 'listening').catch((error: unknown) => {
    const cause = errorCode(error) === 'EADDRINUSE' ? 'it is in use' : messageOf(error);
    throw new InputError(`Cannot listen on port ${port}: ${cause}. Choose another with --port.`);
  });
  return (server.address() as AddressInfo).port;
}
