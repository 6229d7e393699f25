import { SitemapperError } from '../../platform/errors.js';
import { suggest } from '../../platform/wording.js';
import type { Dialogue, Finds, Offer } from './plan.js';
import { soundsPrivate } from './vocabulary.js';

/** The databases to publish. None is taken for granted among several, nor one that sounds private. */
export async function choose(
  { what, offers, areChosen }: Finds,
  named: string[],
  dialogue: Dialogue,
): Promise<Offer[]> {
  if (offers.length === 0)
    throw new SitemapperError(
      'bad-input',
      `There is no database in ${what}.`,
      'Give init something else, such as an export.',
    );
  if (named.length > 0) return pick(named, offers);
  if ((areChosen || offers.length === 1) && !offers.some(isPrivateOffer)) return offers;

  dialogue.tell(`On offer in ${what}:`);
  for (const [at, offer] of offers.entries()) {
    const remarks = [offer.about, isPrivateOffer(offer) && 'probably private'].filter(Boolean);
    dialogue.tell(
      `${String(at + 1).padStart(4)}  ${offer.name}${remarks.length > 0 ? `  (${remarks.join('; ')})` : ''}`,
    );
  }
  return dialogue.ask('Which do you want to publish? Give names or numbers, with commas between them:', (answer) => {
    if (!answer)
      throw new SitemapperError('settings', 'No database was chosen.', 'Name each one to publish with --database.');
    return pick(
      answer.split(',').map((name) => offers[Number(name) - 1]?.name ?? name.trim()),
      offers,
    );
  });
}

/** `collect>intern` picks one dataset of an .inf. */
function pick(names: string[], offers: Offer[]): Offer[] {
  const picked = [...new Set(names)].map((written): Offer => {
    const [name = '', dataset] = written.split('>');
    const offer = offers.find((each) => each.name.toLowerCase() === name.toLowerCase());
    if (!offer)
      throw new SitemapperError(
        'settings',
        `There is no database named ${name}.`,
        suggest(
          name,
          offers.map((each) => each.name),
        ),
      );
    if (dataset === undefined) return offer;
    if (!offer.location || offer.location.includes('>'))
      throw new SitemapperError('settings', `A dataset of ${name} cannot be chosen here.`, `Leave out ">${dataset}".`);
    return { ...offer, location: `${offer.location}>${dataset}` };
  });
  const hasTwin = (offer: Offer): boolean => picked.some((other) => other !== offer && other.name === offer.name);
  return picked.map((offer) =>
    hasTwin(offer) ? { ...offer, name: [offer.name, ...(offer.location?.split('>').slice(1) ?? [])].join('-') } : offer,
  );
}

function isPrivateOffer({ name, about = '' }: Offer): boolean {
  return soundsPrivate(name) || soundsPrivate(about);
}
