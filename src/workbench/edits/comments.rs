//! A comment outlives the entry that it stood beside.

use std::collections::HashMap;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

fn comments(text: &str) -> impl Iterator<Item = &str> {
    let tokens = Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment);
    tokens.map(|token| &text[token.span().start()..token.span().end()])
}

/// The text `after` an edit, with the comments that it has lost put back where the two texts first differ.
pub(super) fn kept(before: &str, after: String) -> String {
    let mut left = HashMap::<&str, usize>::new();
    comments(&after).for_each(|comment| *left.entry(comment).or_default() += 1);
    let is_lost =
        |comment: &&str| left.get_mut(*comment).filter(|count| **count > 0).map(|count| *count -= 1).is_none();
    let lost = String::from_iter(comments(before).filter(is_lost).map(|comment| format!("{comment}\n")));
    let same = before
        .split_inclusive('\n')
        .zip(after.split_inclusive('\n'))
        .take_while(|(old, new)| old == new && new.ends_with('\n'));
    let (head, tail) = after.split_at(same.map(|(line, _)| line.len()).sum());
    let mended = format!("{head}{lost}{tail}");
    // Within a text of several lines it would be no comment.
    if comments(&mended).count() >= comments(before).count() { mended } else { format!("{after}\n{lost}") }
}

#[cfg(test)]
mod tests {
    use super::kept;

    #[test]
    fn a_lost_comment_comes_back_in_its_place() {
        assert_eq!(kept("a = 1\n# why\nb = '#' # so\nc = 3\n", "a = 1\nc = 3\n".into()), "a = 1\n# why\n# so\nc = 3\n");
        assert_eq!(kept("# x\na = 1\n", "# x\na = 2\n".into()), "# x\na = 2\n");
        assert_eq!(kept("a = '''\nb'''\n# why\nc = 1\n", "a = '''\nd'''\n".into()), "a = '''\nd'''\n\n# why\n");
    }
}
