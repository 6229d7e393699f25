/** An element of the file to be written, or a comment. */
export type Node = Setting | { comment: string; example?: Setting };

export interface Setting {
  name: string;
  text?: string;
  attributes?: Record<string, string | undefined>;
  children?: Setting[];
}

/** A database that could be published. */
export interface Offer {
  name: string;
  /** What it is, for a list to choose from. */
  about?: string;
  /** As Axiell writes it, with an absolute or Windows path. */
  location?: string;
  /** The attributes of its `Source`. */
  source?: Record<string, string | undefined>;
  /** Settings that are taken over from the mapper.xml of sitemapper.ashx. */
  kept?: Setting[];
}

/** What the administrator has, as far as we could tell. */
export interface Finds {
  /** Names it in a sentence, such as "the export collect.xml". */
  what: string;
  offers: Offer[];
  /** They are published already, so all are wanted. */
  areChosen?: boolean;
  /** Their names are those of a WebAPI's aliases. */
  areAliases?: boolean;
  /** Fills in what is worth finding out only for a database that was chosen. */
  complete?(offer: Offer, dialogue: Dialogue): Promise<Offer>;
}

/** What the administrator said with flags. */
export interface InitOptions {
  config: string;
  publicUrl?: string;
  database?: string[];
  name?: string;
  siteName?: string;
  language?: string;
  webapi?: string;
  user?: string;
  search?: string;
  recordUrl?: string[];
  publish?: string;
  images?: string;
  pathMap?: string[];
}

/** Messages and questions for the administrator. Without a terminal, every answer is empty. */
export interface Dialogue {
  tell(line: string): void;
  /** `read` throws our own error for an answer that will not do. */
  ask<T>(question: string, read: (answer: string) => T | Promise<T>): Promise<T>;
}
