//! Which source file uses which, with re-exports followed to the file that defines the item. Tests are left out.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};

/// A path from the crate's root.
pub type Module = Vec<String>;
type Path = Vec<String>;

pub fn sources() -> BTreeMap<Module, String> {
    let root = std::path::Path::new(crate::support::ROOT).join("src");
    let files = glob::glob(&format!("{}/**/*.rs", glob::Pattern::escape(root.to_str().unwrap()))).unwrap();
    let source = |file: std::path::PathBuf| {
        let stem = file.strip_prefix(&root).unwrap().with_extension("");
        let parts = stem.iter().map(|part| part.to_str().unwrap().to_string());
        (parts.filter(|part| part != "mod" && part != "lib").collect(), std::fs::read_to_string(file).unwrap())
    };
    let is_product = |(module, _): &(Module, String)| {
        !module.iter().any(|part| ["tests", "testing", "main"].contains(&part.as_str()))
    };
    files.map(Result::unwrap).map(source).filter(is_product).collect()
}

#[derive(Default)]
struct File {
    /// What each `use` brings in, by the name that it gets.
    imports: BTreeMap<String, Path>,
    globs: Vec<Path>,
    /// The paths in its code and its private imports. To re-export something is not to use it.
    used: Vec<Path>,
}

fn is(token: Option<&TokenTree>, text: &str) -> bool {
    token.is_some_and(|token| !matches!(token, TokenTree::Group(_)) && token.to_string() == text)
}

impl File {
    fn read_use(&mut self, tokens: &[TokenTree], prefix: &Path, is_private: bool) {
        for tree in tokens.split(|token| is(Some(token), ",")).filter(|tree| !tree.is_empty()) {
            let names = tree.iter().filter(|token| matches!(token, TokenTree::Ident(_))).map(TokenTree::to_string);
            let own = names.clone().take_while(|name| name != "as").filter(|name| name != "self");
            let path: Path = prefix.iter().cloned().chain(own).collect();
            match tree.last() {
                Some(TokenTree::Group(group)) => self.read_use(&Vec::from_iter(group.stream()), &path, is_private),
                last if is(last, "*") => self.globs.push(path),
                _ => {
                    let name = names.rev().find(|name| name != "self").or(prefix.last().cloned()).unwrap();
                    self.used.extend(is_private.then(|| path.clone()));
                    self.imports.insert(name, path);
                }
            }
        }
    }

    fn read(&mut self, stream: TokenStream) {
        let (tokens, mut at) = (Vec::from_iter(stream), 0);
        while let Some(token) = tokens.get(at) {
            let before = |back: usize| at.checked_sub(back).map(|index| &tokens[index]);
            let ends_item = |token: &TokenTree| {
                matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
                    || is(Some(token), ";")
            };
            match token {
                TokenTree::Group(group) if group.to_string().replace(' ', "") == "[cfg(test)]" => {
                    at += tokens[at..].iter().position(ends_item).unwrap();
                }
                TokenTree::Group(group) => self.read(group.stream()),
                TokenTree::Ident(word) if word == "use" && !is(tokens.get(at + 1), "<") => {
                    let length = tokens[at..].iter().position(|token| is(Some(token), ";")).unwrap();
                    self.read_use(
                        &tokens[at + 1..at + length],
                        &Path::new(),
                        !is(before(1), "pub") && !is(before(2), "pub"),
                    );
                    at += length;
                }
                TokenTree::Ident(word) if !is(before(1), "mod") && (!is(before(1), ".") || is(before(2), ".")) => {
                    let mut path = vec![word.to_string()];
                    while let [first, second, TokenTree::Ident(next), ..] = &tokens[at + 1..]
                        && is(Some(first), ":")
                        && is(Some(second), ":")
                    {
                        path.push(next.to_string());
                        at += 3;
                    }
                    self.used.push(path);
                }
                _ => {}
            }
            at += 1;
        }
    }
}

/// The file that defines what `path` means within `module`, if that is not the module itself or another crate.
fn resolve(files: &BTreeMap<Module, File>, module: &[String], path: &[String]) -> Option<Module> {
    let ((first, rest), file) = (path.split_first()?, &files[module]);
    let within = |module: &[String]| {
        let defined = || [[module, rest].concat(), module.to_vec()].into_iter().find(|found| files.contains_key(found));
        resolve(files, module, rest).or_else(defined).filter(|_| !rest.is_empty())
    };
    let child = [module, std::slice::from_ref(first)].concat();
    match first.as_str() {
        "crate" => within(&[]),
        "super" if !rest.is_empty() => within(&module[..module.len() - 1]),
        _ if files.contains_key(&child) && !rest.is_empty() => within(&child),
        _ if let Some(import) =
            file.imports.get(first).filter(|import| import[0] != *first || files.contains_key(&child)) =>
        {
            resolve(files, module, &[import, rest].concat())
        }
        _ => file.globs.iter().filter(|glob| glob[0] == "crate").find_map(|glob| resolve(files, &glob[1..], path)),
    }
}

pub fn dependencies() -> BTreeSet<(Module, Module)> {
    let read = |(module, text): (Module, String)| {
        let mut file = File::default();
        file.read(text.parse().unwrap());
        (module, file)
    };
    let files: BTreeMap<Module, File> = sources().into_iter().map(read).collect();
    let mut edges = BTreeSet::new();
    for (module, file) in &files {
        let targets = file.used.iter().filter_map(|path| resolve(&files, module, path));
        edges.extend(
            targets.filter(|target| target != module && !target.is_empty()).map(|target| (module.clone(), target)),
        );
    }
    edges
}
