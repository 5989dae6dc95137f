//! Cuts a shell script into the words of its simple commands. Control flow is not followed.

use std::collections::BTreeMap;

use crate::container::environment::{Environment, Variable};

pub(super) struct Script<'a> {
    rest: &'a str,
    /// `$0` and the arguments.
    positional: &'a [String],
    /// The word that ends a here-document which starts on the next line.
    here_document: Option<&'a str>,
}

impl<'a> Script<'a> {
    pub(super) fn new(text: &'a str, positional: &'a [String]) -> Self {
        Self { rest: text, positional, here_document: None }
    }

    pub(super) fn next_command(
        &mut self,
        assigned: &BTreeMap<String, String>,
        environment: &Environment<'_>,
    ) -> Option<Vec<String>> {
        if self.rest.is_empty() {
            return None;
        }
        let mut line = String::new();
        let mut quote = None;
        while let Some(c) = self.take() {
            match (c, quote) {
                ('\'' | '"', None) => quote = Some(c),
                (_, Some(open)) if c == open => quote = None,
                (_, Some('\'')) => {}
                ('\\', _) => {
                    line.extend(
                        self.take().filter(|next| *next != '\n').into_iter().flat_map(|next| [c, next]),
                    );
                    continue;
                }
                ('$', _) => {
                    line.push_str(&self.substitute(quote.is_some(), assigned, environment));
                    continue;
                }
                ('#', None) if line.chars().next_back().is_none_or(char::is_whitespace) => {
                    self.take_while(|c| c != '\n');
                    continue;
                }
                ('<', None) if self.rest.starts_with('<') => self.open_here_document(),
                ('\n', None) => {
                    self.skip_here_document();
                    break;
                }
                (';' | '&' | '|' | '(' | ')', None) => break,
                _ => {}
            }
            line.push(c);
        }
        Some(shlex::split(&line).unwrap_or_default())
    }

    fn take(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// The text that stands for the expansion after a `$`. What is not known keeps its `$`.
    fn substitute(
        &mut self,
        quoted: bool,
        assigned: &BTreeMap<String, String>,
        environment: &Environment<'_>,
    ) -> String {
        if let Some(rest) = self.rest.strip_prefix(['@', '*']) {
            self.rest = rest;
            let arguments: Vec<_> = self.positional.iter().skip(1).map(|word| escape(word, quoted)).collect();
            let joined = arguments.join(if quoted { "\" \"" } else { " " });
            return if environment.afford(&joined) { joined } else { "$@".to_owned() };
        }
        let (name, default) = self.take_reference();
        let variable = match assigned.get(name) {
            Some(value) => Variable::Set(value.clone()),
            None if is_name(name) => environment.get(name),
            None => Variable::Hidden,
        };
        match (variable, default) {
            (Variable::Set(value), _) if environment.afford(&value) => escape(&value, quoted),
            (Variable::Unset, Some(default)) => escape(default, quoted),
            _ => format!("${name}"),
        }
    }

    /// Reads `NAME`, `{NAME}` or `{NAME:-default}`. A command substitution gives no name.
    fn take_reference(&mut self) -> (&'a str, Option<&'a str>) {
        if self.rest.starts_with('(') {
            self.take_while(|c| c != ')');
            self.take();
            return ("", None);
        }
        let Some(rest) = self.rest.strip_prefix('{') else {
            return (self.take_while(is_name_character), None);
        };
        self.rest = rest;
        let name = self.take_while(is_name_character);
        let modifier = self.take_while(|c| c != '}');
        self.take();
        (name, modifier.trim_start_matches(':').strip_prefix(['-', '=']))
    }

    fn open_here_document(&mut self) {
        self.take_while(|c| matches!(c, '<' | '-' | ' '));
        let word = self.take_while(|c| !c.is_whitespace());
        self.here_document = Some(word.trim_matches(['\'', '"', '\\']));
    }

    fn skip_here_document(&mut self) {
        let Some(end) = self.here_document.take() else { return };
        while self.take_while(|c| c != '\n').trim() != end && self.take().is_some() {}
    }
}

/// Keeps a value's own quotes from counting as the script's. Unquoted, it still splits at spaces.
fn escape(value: &str, quoted: bool) -> String {
    let mut escaped = String::new();
    for c in value.chars() {
        if matches!(c, '"' | '\\') || !quoted && matches!(c, '\'' | '#') {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

pub(super) fn is_name(word: &str) -> bool {
    !word.is_empty() && word.chars().all(is_name_character)
}

fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}
