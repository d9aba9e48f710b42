//! Recursive descent over `+ - * / ^ **`, brackets, numbers, names and functions.

use super::operations::{FUNCTIONS, Operation};
use std::ops::Range;

/// Far beyond any model written by hand. Together they bound the parser's time and stack.
const LONGEST: usize = 4000;
const DEEPEST: usize = 64;

#[derive(Debug)]
pub(crate) struct SyntaxError {
    pub(crate) message: String,
    pub(crate) span: Range<usize>,
}

#[derive(Default)]
pub(super) struct Program {
    pub(super) operations: Vec<Operation>,
    pub(super) names: Vec<(String, Range<usize>)>,
}

type Parsed = Result<usize, SyntaxError>;

struct Parser<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    program: Program,
}

pub(super) fn parse(text: &str, span: Range<usize>) -> Result<Program, SyntaxError> {
    if text.len() > LONGEST {
        let at = text.floor_char_boundary(LONGEST);
        return Err(SyntaxError {
            message: format!("it is longer than the limit of {LONGEST} characters"),
            span: at..at,
        });
    }
    let mut parser = Parser { text: &text[..span.end], at: span.start, depth: 0, program: Program::default() };
    parser.sum()?;
    if parser.rest().is_empty() { Ok(parser.program) } else { Err(parser.expected("an operator, such as *")) }
}

impl<'a> Parser<'a> {
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn take(&mut self, spellings: &[&str]) -> bool {
        let rest = self.rest();
        spellings
            .iter()
            .find(|spelling| rest.starts_with(**spelling))
            .inspect(|spelling| self.at += spelling.len())
            .is_some()
    }

    fn expected(&mut self, what: &str) -> SyntaxError {
        let width = self.rest().chars().next().map_or(0, char::len_utf8);
        SyntaxError { message: format!("expected {what}"), span: self.at..self.at + width }
    }

    fn push(&mut self, operation: Operation) -> Parsed {
        self.program.operations.push(operation);
        Ok(self.program.operations.len() - 1)
    }

    fn chain(&mut self, operators: [(u8, &[&str]); 2], operand: fn(&mut Self) -> Parsed) -> Parsed {
        let mut left = operand(self)?;
        while let Some(&(operator, _)) = operators.iter().find(|(_, spellings)| self.take(spellings)) {
            let right = operand(self)?;
            left = self.push(Operation::Binary(operator, left, right))?;
        }
        Ok(left)
    }

    fn sum(&mut self) -> Parsed {
        self.chain([(b'+', &["+"]), (b'-', &["-", "−"])], Self::product)
    }

    fn product(&mut self) -> Parsed {
        self.chain([(b'*', &["*", "·", "×"]), (b'/', &["/"])], Self::signed)
    }

    fn signed(&mut self) -> Parsed {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(SyntaxError {
                message: format!("it is nested deeper than the limit of {DEEPEST}"),
                span: self.at..self.at,
            });
        }
        let result = if self.take(&["-", "−"]) {
            self.signed().and_then(|operand| self.push(Operation::Negate(operand)))
        } else if self.take(&["+"]) {
            self.signed()
        } else {
            self.power()
        };
        self.depth -= 1;
        result
    }

    fn power(&mut self) -> Parsed {
        let base = self.atom()?;
        if !self.take(&["^", "**"]) {
            return Ok(base);
        }
        let exponent = self.signed()?;
        self.push(Operation::Binary(b'^', base, exponent))
    }

    fn bracketed(&mut self) -> Option<Parsed> {
        let (_, close) = [("(", ")"), ("[", "]")].into_iter().find(|(open, _)| self.take(&[open]))?;
        Some(self.sum().and_then(|inner| {
            if self.take(&[close]) { Ok(inner) } else { Err(self.expected(&format!("an operator or `{close}`"))) }
        }))
    }

    fn atom(&mut self) -> Parsed {
        if let Some(inner) = self.bracketed() {
            return inner;
        }
        let (rest, start) = (self.rest(), self.at);
        if rest.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            let longest =
                rest.find(|next: char| !next.is_ascii_digit() && !".eE+-".contains(next)).unwrap_or(rest.len());
            let number = (1..=longest).rev().find_map(|length| Some((length, rest[..length].parse::<f64>().ok()?)));
            let (length, number) =
                number.filter(|(_, number)| number.is_finite()).ok_or_else(|| self.expected("a finite number"))?;
            self.at += length;
            return self.push(Operation::Number(number));
        }
        // `x²` is a power that was meant, not a parameter.
        let name = &rest[..rest
            .find(|next: char| !next.is_alphanumeric() && next != '_' || "⁰¹²³⁴⁵⁶⁷⁸⁹".contains(next))
            .unwrap_or(rest.len())];
        if name.is_empty() {
            return Err(self.expected("a number, a name or a bracket"));
        }
        self.at += name.len();
        let span = start..self.at;
        let function = FUNCTIONS.iter().position(|(names, ..)| names.contains(&name));
        match (function, self.bracketed()) {
            (Some(function), Some(argument)) => self.push(Operation::Call(function, argument?)),
            (Some(_), None) => Err(self.expected(&format!("a bracket after `{name}`"))),
            (None, Some(_)) => {
                let known: Vec<&str> = FUNCTIONS.iter().map(|(names, ..)| names[0]).collect();
                Err(SyntaxError {
                    message: format!(
                        "`{name}` is not a function; write * to multiply, or use one of {}",
                        known.join(", ")
                    ),
                    span,
                })
            }
            (None, None) if name == "pi" || name == "π" => self.push(Operation::Number(std::f64::consts::PI)),
            (None, None) => {
                let names = &mut self.program.names;
                let index = names.iter().position(|(known, _)| known == name).unwrap_or(names.len());
                if index == names.len() {
                    names.push((name.into(), span));
                }
                self.push(Operation::Name(index))
            }
        }
    }
}
