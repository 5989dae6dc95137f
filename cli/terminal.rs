//! Standard output and standard error. Unlike `println!`, nothing here panics on a closed pipe.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

use anyhow::Context;

/// Writes to standard output. A reader that has left is no error, so the exit status stays the verdict's.
pub(crate) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Whether standard output takes colour: a terminal, unless `NO_COLOR` or `CLICOLOR_FORCE` says otherwise.
pub(crate) fn has_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// Tells the user, on standard error, of something that is no part of the result.
pub(crate) fn note(message: &str) {
    remark("note", message);
}

/// Reports a failure on standard error.
pub(crate) fn error(message: &str) {
    remark("error", message);
}

fn remark(level: &str, message: &str) {
    // With standard error closed, there is nowhere left to complain.
    _ = writeln!(io::stderr(), "{level}: {}", printable(message));
}

/// Makes foreign text one line that neither a terminal nor a CI runner will act on.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_active) && !text.contains("##[") {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        // GitHub's runner obeys `##[command]` anywhere in a line.
        if is_active(character) {
            shown.extend(character.escape_default());
        } else if character == '[' && shown.ends_with("##") {
            shown.push_str("\\[");
        } else {
            shown.push(character);
        }
    }
    shown.into()
}

/// Control characters, line separators, marks that reorder text, and what XML cannot hold.
pub(crate) fn is_active(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}
