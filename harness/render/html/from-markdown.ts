// Turns the report's Markdown into HTML that has no link and loads nothing.
import { micromark } from 'micromark';
import { gfmTable, gfmTableHtml } from 'micromark-extension-gfm-table';
import { printable } from '../plain-text.ts';
import { Markup, mapText } from './markup.ts';

const LINKS_AND_IMAGES = ['autolink', 'definition', 'labelStartImage', 'labelStartLink'];

// The Markdown escapes users' text. Should it ever miss some, a tag that is not in this list is still shown as text.
const OWN_TAGS = 'blockquote|br|code|details|em|h[2-4]|li|p|pre|strong|summary|table|tbody|td|th|thead|tr|ul';
const OTHER_TAG_START = new RegExp(`<(?!/?(?:${OWN_TAGS})(?: /)?>)`, 'g');
const CODE_WITH_LANGUAGE = /<code class="language-\w+">/g;
const ALERT_START = /<blockquote>\n<p>\[!([A-Z]+)\]\n/g;

export function fromMarkdown(markdown: string): Markup {
  const converted = micromark(markdown, {
    allowDangerousHtml: true,
    extensions: [gfmTable(), { disable: { null: LINKS_AND_IMAGES } }],
    htmlExtensions: [gfmTableHtml()],
  });
  const source = converted
    .replace(CODE_WITH_LANGUAGE, '<code>')
    .replace(OTHER_TAG_START, '&lt;')
    .replace(ALERT_START, (_start, kind: string) => `<blockquote class="${kind.toLowerCase()}"><p>`);
  return mapText(new Markup(source), printable);
}
