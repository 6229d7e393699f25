import type { Offer } from './plan.js';

const PRIVATE_WORD =
  /^(people|persons?|personen|loans?|bruikle\w+|leih\w+|borrow\w*|leners?|donors?|address\w*|adres\w*|locations?|locaties?|standplaats\w*|transport\w*|orders?|valuations?|insurance|conserva\w*|restaur\w*|acquisit\w*|users?|staff|contacts?|entry|exit|despatch)$/;

export function wordsOf(name: string): string[] {
  return (
    name
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z]+/g) ?? []
  );
}

/** Whether a name says that its records are about people, loans or the like. */
export function soundsPrivate(name: string): boolean {
  return wordsOf(name).some((word) => PRIVATE_WORD.test(word));
}

export function isPrivateOffer({ name, about = '' }: Offer): boolean {
  return soundsPrivate(name) || soundsPrivate(about);
}
