// The flags of `tfvcr comment`.
import { type Command, InvalidArgumentError } from 'commander';
import type { CommentOptions } from '../commands/comment.ts';

export function registerComment(program: Command): void {
  program
    .command('comment')
    .description('keep one comment with this report on a pull request, and set the status of its commit')
    .argument('<file>', 'the Markdown that presubmit or report wrote')
    .option('--pr <number>', 'the pull request (in GitHub Actions: the one of the event)', parsePullNumber)
    .option('--login <name>', "who an app's token comments as", 'github-actions[bot]')
    .option('--page-url <url>', 'where the page of --html is, for the comment to link to', parsePageUrl)
    .addHelpText('after', '\nReads GITHUB_TOKEN, GITHUB_REPOSITORY and GITHUB_API_URL.')
    .action(async (file: string, flags: CommentOptions) => {
      const { comment } = await import('../commands/comment.ts');
      await comment(file, flags, process.env);
    });
}

function parsePageUrl(text: string): string {
  if (!/^https?:\/\/\S{1,2000}$/.test(text)) throw new InvalidArgumentError('It must be an http(s) address.');
  return text;
}

function parsePullNumber(text: string): number {
  if (!/^#?[1-9]\d{0,9}$/.test(text.trim())) throw new InvalidArgumentError('It must be a number such as 12.');
  return Number(text.replace('#', ''));
}
