import { parentPort } from 'node:worker_threads';
import { disk } from './disk.js';

export interface DiskCall {
  name: keyof typeof disk;
  parameters: unknown[];
}

/** An error loses its code on the way between threads, so it travels in parts. */
export type DiskAnswer = { result: unknown } | { message: string; code?: string };

parentPort?.on('message', ({ name, parameters }: DiskCall) => {
  const send = (answer: DiskAnswer): void => parentPort?.postMessage(answer);
  try {
    send({ result: Reflect.apply(disk[name], disk, parameters) });
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    send({ message, code });
  }
});
