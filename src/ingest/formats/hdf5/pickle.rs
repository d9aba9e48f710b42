//! A Python pickle in its text form, if it is a list of tuples of names. Nothing in it is run.

use std::collections::HashMap;
use std::rc::Rc;

pub(super) type Tuple = Rc<[Rc<str>]>;

#[derive(Clone)]
enum Item {
    Mark,
    List,
    Name(Rc<str>),
    Tuple(Tuple),
}

/// Latin-1, with `\uXXXX` or `\UXXXXXXXX` for the rest.
fn unescaped(mut bytes: &[u8]) -> Option<Rc<str>> {
    let mut text = String::new();
    while let [first, rest @ ..] = bytes {
        let digits = if let (b'\\', [letter @ (b'u' | b'U'), ..]) = (first, rest) {
            Some(if *letter == b'u' { 4 } else { 8 })
        } else {
            None
        };
        let code = digits.map_or(Some((*first).into()), |digits| {
            u32::from_str_radix(str::from_utf8(rest.get(1..=digits)?).ok()?, 16).ok()
        });
        text.push(char::from_u32(code?)?);
        bytes = &rest[digits.map_or(0, |digits| digits + 1)..];
    }
    Some(text.into())
}

/// `None` for anything else.
pub(super) fn tuples(mut bytes: &[u8]) -> Option<Vec<Tuple>> {
    /// Longer than any name, and more than any tuple has, so that references cannot blow a small pickle up.
    const LONGEST: usize = 1000;
    const MOST_LEVELS: usize = 8;
    let (mut stack, mut kept, mut tuples) = (Vec::new(), HashMap::new(), Vec::new());
    loop {
        let code = *bytes.split_off_first()?;
        let mut argument = || {
            let line = bytes.split_off(..=bytes.iter().take(LONGEST).position(|byte| *byte == b'\n')?)?;
            Some(&line[..line.len() - 1])
        };
        match code {
            b'(' => stack.push(Item::Mark),
            b'l' => *stack.last_mut().filter(|last| matches!(last, Item::Mark))? = Item::List,
            b'V' | b'I' => stack.push(Item::Name(unescaped(argument()?)?)),
            b'S' => stack.push(Item::Name(unescaped(argument()?)?.trim_matches(['\'', '"']).into())),
            b'p' => _ = kept.insert(argument()?, stack.last()?.clone()),
            b'g' => stack.push(kept.get(argument()?)?.clone()),
            b't' => {
                let levels = stack.iter().rev().take(MOST_LEVELS).position(|item| matches!(item, Item::Mark))?;
                let mark = stack.len() - 1 - levels;
                let names =
                    stack.drain(mark..).skip(1).map(|item| if let Item::Name(name) = item { Some(name) } else { None });
                let tuple = names.collect::<Option<Tuple>>()?;
                stack.push(Item::Tuple(tuple));
            }
            b'a' => {
                let (Item::Tuple(tuple), [Item::List]) = (stack.pop()?, &stack[..]) else { return None };
                tuples.push(tuple);
            }
            b'.' => return Some(tuples),
            _ => return None,
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_and_references_are_read_and_code_is_refused() {
        let tuples = super::tuples(b"(lp0\n(Vn\xe9t\np1\nV\\u03b1\np2\ntp3\na(g1\nI7\ntp4\na.").unwrap();
        assert_eq!(tuples.iter().map(|tuple| tuple.join("/")).collect::<Vec<_>>(), ["nét/α", "nét/7"]);
        assert!(super::tuples(b"cos\nsystem\n(Vls\ntR.").is_none());
    }
}
