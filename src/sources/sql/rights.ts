import { type Inf, isClosedToPublic, type Restriction, tagsFilledBy } from '../../axiell/inf.js';
import { inRanges } from '../../domain/ranges.js';
import type { StoredRecord } from './stored-record.js';

const NAMED = 20;

/** What Axiell keeps from the public. SQL bypasses all of it, so it is applied here. */
export class Rights {
  private readonly closed: Restriction[];

  constructor(private readonly inf: Inf) {
    this.closed = inf.restrictions.filter(isClosedToPublic);
  }

  /** Whether a record's own fields have to be read to tell that it is restricted. */
  get lieInRecords(): boolean {
    return this.inf.rights.isOn;
  }

  get closesUnknownField(): boolean {
    return this.closed.some(({ subject, tag }) => subject === 'field' && tag === undefined);
  }

  /** Changes when the same records would be restricted differently. */
  get version(): unknown {
    return [this.inf.rights, this.closed];
  }

  /**
   * We cannot tell which role is the public's, so a record that lists any user is restricted. Having an owner is not
   * enough.
   */
  restricts({ priref, values }: StoredRecord): boolean {
    if (this.closedIn(priref).some(({ subject }) => subject !== 'field')) return true;
    const { isOn, usersTag } = this.inf.rights;
    return isOn && (this.closesEveryRecord || values.some(({ tag, text }) => tag === usersTag && text.trim() !== ''));
  }

  /** Marks the values of closed fields. Rules still go by them. */
  hideFieldsOf({ priref, values }: StoredRecord): void {
    const { fields } = this.inf;
    for (const { subject, tag } of this.closedIn(priref)) {
      if (subject !== 'field') continue;
      const field = fields.find((each) => each.tag === tag);
      const tags = [tag, field?.link?.referenceTag, ...(field ? tagsFilledBy(field) : [])];
      // Where it is not known which field is closed, it can be any.
      for (const value of values) value.isHidden ||= tag === undefined || tags.includes(value.tag);
    }
  }

  /** For the administrator. */
  describe(): string[] {
    const others = this.inf.restrictions.filter((restriction) => !isClosedToPublic(restriction));
    const unapplied = others.map((restriction) => `${describe(restriction)} to ${restriction.role}`);
    return [
      ...(this.inf.rights.isOn && this.closesEveryRecord
        ? ["The .inf's record rights open a record only to those that it lists, so every record is withheld."]
        : []),
      ...(this.closed.length > 0
        ? [`The .inf closes these to $REST, so they are withheld: ${listed(this.closed.map(describe))}.`]
        : []),
      ...(others.length > 0
        ? [
            `The .inf also closes these, and that is not applied: ${listed(unapplied)}. If the public must not see them, say so in <Publish> or <Fields>.`,
          ]
        : []),
    ];
  }

  /** In "include" mode a record that lists nobody is open to nobody. */
  private get closesEveryRecord(): boolean {
    const { kind, defaultAccess, usersTag } = this.inf.rights;
    return ['include', 'unknown'].includes(kind) || ['none', 'unknown'].includes(defaultAccess) || usersTag === '';
  }

  private closedIn(priref: number): Restriction[] {
    return this.closed.filter(({ range }) => !range || inRanges([range], priref));
  }
}

function describe({ subject, name = 'that could not be identified' }: Restriction): string {
  if (subject === 'database') return 'the database';
  if (subject === 'new records') return 'new records';
  return subject === 'dataset' || subject === 'field' ? `the ${subject} ${name}` : `${subject} of the field ${name}`;
}

function listed(items: string[]): string {
  const distinct = [...new Set(items)];
  return distinct.slice(0, NAMED).join(', ') + (distinct.length > NAMED ? `, and ${distinct.length - NAMED} more` : '');
}
