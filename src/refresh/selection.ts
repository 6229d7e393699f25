import type { CatalogueState, Presentation } from '../catalogue/state.js';
import { fingerprint } from '../model/fingerprint.js';
import type { DatabaseSettings } from '../settings/settings.js';
import { isFetchedLive } from '../settings/source-settings.js';

/** A fingerprint of the settings that decide which records are public. */
export function selectionOf({ source, location, datasets, publish }: DatabaseSettings): string {
  // A new password must not take the database down, nor leave a trace in the catalogue.
  return fingerprint({ ...source, access: undefined }, location?.path, location?.dataset, datasets, publish);
}

export function presentationOf({ pageSize, deepLink, styleSheet, source }: DatabaseSettings): Presentation {
  return { pageSize, deepLink, keepsXml: styleSheet !== undefined && !isFetchedLive(source) };
}

/** Tells whether a catalogue was built for these settings, so that it may be served under them. */
export function createFitTest(database: DatabaseSettings): (state: CatalogueState) => boolean {
  const selection = selectionOf(database);
  const presentation = fingerprint(presentationOf(database));
  return (state) =>
    !state.isOutdated && state.load.selection === selection && fingerprint(state.presentation) === presentation;
}
