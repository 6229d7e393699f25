import path from 'node:path';
import type { RightsSettings } from '../axiell/image-rights.js';
import type { Addressing } from '../domain/addressing.js';
import type { ImageLinks } from '../domain/images.js';
import { type Translated, translationIn, type Version } from '../domain/languages.js';
import { type DeepLink, originOf } from '../domain/links.js';
import type { Dataset } from '../domain/ranges.js';
import type { PublishRules } from '../domain/rules.js';
import type { ShownField } from '../domain/shown-fields.js';
import type { PathMap } from '../platform/files/paths.js';
import type { IndexNowSettings, Plain, plainInDatabase, plainInRoot, SearchConsoleSettings } from './schema.js';
import { exportPathOf, type SourceSettings } from './source-settings.js';
import type { Subnet } from './values.js';

/** mapper.xml, checked. Plain data with absolute paths, so that it can be handed to a worker. */
export interface Settings extends Plain<typeof plainInRoot> {
  /** mapper.xml, and its folder. */
  file: string;
  folder: string;
  /** Without a closing slash. */
  publicUrl: string;
  /** False while `publicUrl` is only our own name on localhost. */
  hasPublicUrl: boolean;
  stateDir: string;
  robotsFile: string;
  hasRobotsFile: boolean;
  log: { file: string; maxKilobytes: number; keep: number };
  pathMaps: PathMap[];
  pageTimeoutSeconds: number;
  trustedProxies: Subnet[];
  site: SiteSettings;
  indexNow?: IndexNowSettings;
  searchConsole?: SearchConsoleSettings;
  databases: DatabaseSettings[];
}

export interface DatabaseSettings extends Plain<typeof plainInDatabase> {
  name: string;
  /** The name that pages show, by language. */
  titles: Translated<string>;
  /** That of the first version. */
  deepLink: DeepLink;
  versions: [Version, ...Version[]];
  isDeepLinkOurs: boolean;
  /** Only where a deep link has a field. */
  addressing?: Addressing;
  location?: Placed & { path: string; dataset?: string };
  /** Ranges by hand. If there are any, they take the place of the .inf's. */
  datasets: Dataset[];
  source: SourceSettings;
  /** File, line and name of the setting that names the source, for a message. */
  sourcePlace: string;
  publish: PublishRules;
  /** Whether there is a `Publish` element, even one without rules. */
  hasPublish: boolean;
  /** Whether there is a `Publish`, a search or a set. */
  saysWhatIsPublic: boolean;
  /** False for a live source of which nothing says what is public: we show none of its text or images. */
  showsContent: boolean;
  /** Absent where the service renders no pages. */
  styleSheet?: StyleSheetSettings;
  fields: ShownField[];
  /** To the record on the museum's own site. */
  catalogueLinks: Translated<DeepLink>;
  images?: ImageSettings;
  browse: boolean;
  robotsFile?: string;
  timeZone?: string;
  /** Whether its changes are queued for IndexNow. */
  notifies: boolean;
  refreshSeconds: number;
}

/** How our own pages look. Colours are `#rrggbb`, and the rest that can be a URL is an absolute one. */
export interface SiteSettings {
  name?: string;
  logo?: string;
  /** The museum's own home page. */
  url?: string;
  colour?: string;
  accent?: string;
}

export interface ImageSettings extends Placed, ImageLinks, RightsSettings {
  /** Where we serve them from, if we do. */
  folder?: string;
}

export const BUILTIN_NAMES = ['page', 'es-document'] as const;
export type BuiltinName = (typeof BUILTIN_NAMES)[number];

export type StyleSheetSettings = { builtin: BuiltinName } | (Placed & { path: string });

/** A setting that can only be judged once its file has been read. */
interface Placed {
  /** File, line and name of the setting, for the message. */
  place: string;
}

export const NO_PUBLIC_URL =
  'PublicUrl is not set, so sitemaps are served to this machine only and no robots.txt is written.';

/** The databases in /sitemap.xml. A sitemap may list only URLs of its own origin. */
export function rootIndexed({ databases, publicUrl }: Settings): DatabaseSettings[] {
  return databases.filter(({ announce, deepLink }) => announce && originOf(deepLink) === new URL(publicUrl).origin);
}

export function titleOf({ titles, name }: DatabaseSettings, language: string): string {
  return translationIn(titles, language) ?? name;
}

export function publicFolderOf(folder: string): string {
  return path.join(folder, 'public');
}

interface PrivatePlace {
  setting: string;
  file: string;
  isExport?: boolean;
}

/** What must never be downloaded, each with the setting that names it. */
export function privatePlacesOf({ file, stateDir, log, searchConsole, databases }: Settings): PrivatePlace[] {
  return [
    { setting: '--config', file },
    { setting: '<StateDir>', file: stateDir },
    { setting: '<LogFile>', file: log.file },
    ...(searchConsole ? [{ setting: '<SearchConsole keyFile>', file: searchConsole.keyFile }] : []),
    ...databases.flatMap(({ source, sourcePlace, location, images }) => {
      const exported = exportPathOf(source);
      return [
        ...(exported ? [{ setting: sourcePlace, file: exported, isExport: true }] : []),
        ...(location ? [{ setting: location.place, file: location.path }] : []),
        ...(images?.folder ? [{ setting: images.place, file: images.folder }] : []),
      ];
    }),
  ];
}
