// Builds HTML in which every string is text, unless it is wrapped as Markup.
import { printable } from '../plain-text.ts';

/** HTML that is safe to put into the page as it is. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

/** `false` and `undefined` stand for what a condition left out. */
export type Content = Markup | string | number | false | undefined | readonly Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

function sourceOfContent(content: Content): string {
  if (content === false || content === undefined) return '';
  if (content instanceof Markup) return content.source;
  if (typeof content === 'number') return String(content);
  if (typeof content !== 'string') return content.map(sourceOfContent).join('');
  return printable(content).replace(/[&<>"]/g, (character) => ENTITIES[character] ?? '');
}

/** A template that escapes its values, for an element's text and for an attribute in double quotes. */
export function html(template: TemplateStringsArray, ...values: Content[]): Markup {
  // The template's own line breaks and indentation are only for the reader of the code.
  const pieces = template.map((piece, at) => piece.replace(/\n */g, '') + sourceOfContent(values[at]));
  return new Markup(pieces.join(''));
}

/** Changes the text between the tags, so that `change` cannot break a tag. It gets and gives escaped text. */
export const mapText = ({ source }: Markup, change: (text: string) => string): Markup =>
  new Markup(source.replace(/(?<=>)[^<]+/g, change));
