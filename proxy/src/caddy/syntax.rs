//! Reads a Caddyfile into a tree of directives, with variables filled in and imports followed.

mod directive;
mod tokens;

use std::collections::BTreeMap;

pub(super) use self::directive::Directive;
use crate::container::Container;
use crate::container::environment::Variable;
use crate::container::shell::Command;
use crate::mounts::{File, join};
use crate::{Phrase, Undecided, phrase};

/// Bounds on nesting and on the whole tree, since a snippet can import itself.
const MAX_DEPTH: usize = 32;
const MAX_BYTES: usize = 4 << 20;
/// What a search through the mounts counts as, even if it finds nothing.
const FILE_IMPORT_BYTES: usize = 4 << 10;

pub(super) fn parse(
    container: &Container<'_>,
    command: &Command<'_>,
    path: &str,
    file: &File<'_>,
) -> Result<Vec<Directive>, Undecided> {
    let mut reader = Reader { container, command, source: &file.source, snippets: BTreeMap::new(), bytes: 0 };
    let written = reader.read(file)?;
    reader.resolve(&written, path, &[], 0)
}

struct Reader<'a> {
    container: &'a Container<'a>,
    command: &'a Command<'a>,
    /// Of the file that Caddy is started with.
    source: &'a Phrase,
    snippets: BTreeMap<String, Vec<Directive>>,
    bytes: usize,
}

impl Reader<'_> {
    fn read(&mut self, file: &File<'_>) -> Result<Vec<Directive>, Undecided> {
        self.spend(file.text.len())?;
        directive::block(&mut tokens::split(&self.fill_variables(file.text)).into_iter(), &file.source, 0)
    }

    fn too_deep(&self) -> Undecided {
        Undecided(phrase!("{}: its blocks or imports nest too deeply", self.source))
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Undecided> {
        self.bytes = self.bytes.saturating_add(bytes).saturating_add(16);
        if self.bytes > MAX_BYTES { Err(self.too_deep()) } else { Ok(()) }
    }

    /// Replaces `{$NAME}` and `{$NAME:default}`. What is not known stays, without its default.
    fn fill_variables(&self, text: &str) -> String {
        let mut filled = String::new();
        let mut rest = text;
        while let Some((before, after)) = rest.split_once("{$")
            && let Some((reference, after)) = after.split_once('}')
        {
            let (name, default) = reference.split_once(':').map_or((reference, None), |(n, d)| (n, Some(d)));
            filled.push_str(before);
            match (self.command.variable(name), default) {
                (Variable::Set(value), _) if self.command.environment.afford(&value) => {
                    filled.push_str(&value);
                }
                (Variable::Unset, Some(default)) => filled.push_str(default),
                _ => filled.extend(["{$", name, "}"]),
            }
            rest = after;
        }
        filled + rest
    }

    fn resolve(
        &mut self,
        written: &[Directive],
        path: &str,
        arguments: &[String],
        depth: usize,
    ) -> Result<Vec<Directive>, Undecided> {
        if depth > MAX_DEPTH {
            return Err(self.too_deep());
        }
        let mut resolved = Vec::new();
        for directive in written {
            let mut words = Vec::new();
            for word in &directive.words {
                for word in fill_arguments(word, arguments) {
                    self.spend(word.len())?;
                    words.push(word);
                }
            }
            self.spend(0)?;
            if let Some(name) = directive.word(0).strip_prefix('(').and_then(|name| name.strip_suffix(')')) {
                self.snippets.insert(name.to_owned(), directive.children().to_vec());
            } else if let [keyword, target, arguments @ ..] = words.as_slice()
                && keyword == "import"
                && directive.block.is_none()
                && let Some(imported) = self.import(target, path, arguments, depth + 1)?
            {
                resolved.extend(imported);
            } else {
                let block =
                    directive.block.as_ref().map(|block| self.resolve(block, path, arguments, depth + 1));
                resolved.push(Directive {
                    words,
                    block: block.transpose()?,
                    file: directive.file.clone(),
                    line: directive.line,
                });
            }
        }
        Ok(resolved)
    }

    /// The directives that an import stands for, or `None` if they cannot be read.
    fn import(
        &mut self,
        target: &str,
        from: &str,
        arguments: &[String],
        depth: usize,
    ) -> Result<Option<Vec<Directive>>, Undecided> {
        if let Some(snippet) = self.snippets.get(target).cloned() {
            return self.resolve(&snippet, from, arguments, depth).map(Some);
        }
        self.spend(FILE_IMPORT_BYTES)?;
        let pattern = join(&join(from, ".."), target);
        let is_pattern = target.contains(['*', '?']);
        let paths = if is_pattern { self.container.glob(&pattern) } else { Ok([pattern].into()) };
        let Ok(paths) = paths else { return Ok(None) };
        let mut imported = Vec::new();
        for path in paths.iter().filter(|path| *path != from) {
            match self.container.read(path) {
                Ok(Some(file)) => {
                    let written = self.read(&file)?;
                    imported.extend(self.resolve(&written, path, arguments, depth)?);
                }
                Ok(None) if is_pattern => {}
                _ => return Ok(None),
            }
        }
        Ok(Some(imported))
    }
}

/// The words that one word stands for. A whole word `{args[FROM:TO]}` stands for that range of the arguments.
fn fill_arguments(word: &str, arguments: &[String]) -> Vec<String> {
    let range = word.strip_prefix("{args[").and_then(|rest| rest.strip_suffix("]}")?.split_once(':'));
    let Some((from, to)) = range else { return vec![fill_argument(word, arguments)] };
    let bound = |text: &str, default| if text.is_empty() { Some(default) } else { text.parse().ok() };
    let filled =
        bound(from, 0).zip(bound(to, arguments.len())).and_then(|(from, to)| arguments.get(from..to));
    filled.map_or_else(|| vec![word.to_owned()], <[_]>::to_vec)
}

/// Replaces the first `{args[N]}`, or the older `{args.N}`, in a word.
fn fill_argument(word: &str, arguments: &[String]) -> String {
    let filled = word.split_once("{args").and_then(|(before, rest)| {
        let (index, after) = rest.split_once('}')?;
        let argument = arguments.get(index.trim_matches(['[', ']', '.']).parse::<usize>().ok()?)?;
        Some([before, argument, after].concat())
    });
    filled.unwrap_or_else(|| word.to_owned())
}
