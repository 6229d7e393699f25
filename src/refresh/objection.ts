import { isLocked, tryLock } from '../catalogue/files.js';

/**
 * The lock file by which a process whose settings were replaced tells the other that it is still running. It is held
 * between refreshes too, and so not by one of their threads.
 */
export class Objection {
  private release?: () => void;

  constructor(private readonly catalogue: string) {}

  keepIf(isOusted: boolean): void {
    if (!isOusted) {
      this.release?.();
      this.release = undefined;
      return;
    }
    try {
      this.release ??= tryLock(lockOf(this.catalogue));
    } catch {
      // The other process is not warned until a later try works. Our own report already says what to do.
    }
  }
}

export function isObjectedTo(catalogue: string): boolean {
  return isLocked(lockOf(catalogue));
}

function lockOf(catalogue: string): string {
  return `${catalogue}.objection`;
}
