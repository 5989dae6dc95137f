//! Standard output and standard error. Unlike `println!`, nothing here panics on a closed pipe.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::sync::LazyLock;

use anyhow::Context;
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use placegate_offline::Observer;
pub(crate) use placegate_policy::{counted, first_few};
use placegate_render::Progress;

/// Writes to standard output. A reader that has left is no error, so the exit status stays the verdict's.
pub(crate) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Prints indented JSON, with escapes for all that [`printable`] would not let through.
pub(crate) fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    let json = serde_json::to_string_pretty(value)?.replace("##[", "##\\u005b");
    print(|out| {
        let mut written = 0;
        for (index, found) in json.match_indices(|character| character != '\n' && is_active(character)) {
            out.write_all(&json.as_bytes()[written..index])?;
            found.encode_utf16().try_for_each(|unit| write!(out, "\\u{unit:04x}"))?;
            written = index + found.len();
        }
        writeln!(out, "{}", &json[written..])
    })
}

/// A table with no borders. Its cells must be [`printable`].
pub(crate) fn table(header: impl IntoIterator<Item = String>) -> comfy_table::Table {
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::NOTHING).set_header(header.into_iter().collect::<Vec<_>>());
    table
}

/// `COLUMNS`, or the terminal's. A pipe has none, so its lines stay whole.
fn width() -> Option<u16> {
    let stated = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    stated.or_else(|| Some(console::Term::stdout().size_checked()?.1)).filter(|width| *width > 0)
}

/// The first few names for a cell, or `-`.
pub(crate) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let names = Vec::from_iter(names);
    if names.is_empty() { "-".to_owned() } else { first_few(&names) }
}

/// A titled table that fits the terminal, or the word `none`.
pub(crate) fn section<const N: usize>(
    out: &mut dyn Write,
    title: &str,
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> io::Result<()> {
    let mut table = table(header.map(Into::into));
    for row in rows {
        table.add_row(row.iter().map(|cell| printable(cell).into_owned()));
    }
    if let Some(width) = width() {
        table.set_width(width).set_content_arrangement(comfy_table::ContentArrangement::Dynamic);
    }
    if table.is_empty() {
        writeln!(out, "\n{title}: none")
    } else {
        writeln!(out, "\n{title}:\n{}", table.trim_fmt())
    }
}

/// Writes to standard error what is no part of the result.
pub(crate) fn print_aside(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
    let mut out = BufWriter::new(io::stderr().lock());
    // With standard error closed, there is nowhere left to complain.
    _ = write(&mut out).and_then(|()| out.flush());
}

/// Whether a stream takes colour: a terminal, unless `NO_COLOR` or `CLICOLOR_FORCE` says otherwise.
pub(crate) fn has_colour(stream: &impl anstream::stream::RawStream) -> bool {
    anstream::AutoStream::choice(stream) != anstream::ColorChoice::Never
}

/// Tells the user, on standard error, of something that is no part of the result.
pub(crate) fn note(message: &str) {
    remark("note", message);
}

/// Warns on standard error of something that is no finding.
pub(crate) fn warning(message: &str) {
    remark("warning", message);
}

/// Reports a failure on standard error.
pub(crate) fn error(message: &str) {
    remark("error", message);
}

fn remark(level: &str, message: &str) {
    BARS.suspend(|| print_aside(|out| writeln!(out, "{level}: {}", printable(message))));
}

/// Makes foreign text one line that neither a terminal nor a CI runner will act on.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    // GitHub's runner obeys `::command::` at the start of a line, and `##[command]` anywhere.
    let starts_command = text.trim_start().starts_with("::");
    if !starts_command && !text.contains(is_active) && !text.contains("##[") {
        return text.into();
    }
    let mut shown = String::from(if starts_command { "\\" } else { "" });
    for character in text.chars() {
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

/// Shows the notes and the progress of the libraries.
pub(crate) const OBSERVER: Observer = Observer { on_note: note, on_activity: progress };

/// Gives each activity a line of its own.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Counts on standard error while that is a terminal, and leaves no trace when dropped.
pub(crate) fn progress(activity: &str, steps: Option<usize>) -> Box<dyn Progress> {
    let (bar, template) = match steps {
        Some(steps) => (ProgressBar::new(steps as u64), "{msg}: {pos} of {len}"),
        None => (ProgressBar::new_spinner(), "{msg}: {pos}"),
    };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner());
    let bar = bar.with_style(style).with_message(activity.to_owned()).with_finish(ProgressFinish::AndClear);
    let bar = BARS.add(bar);
    bar.tick();
    Box::new(Bar(bar))
}

struct Bar(ProgressBar);

impl Progress for Bar {
    fn planned(&self, count: usize) {
        self.0.inc_length(count as u64);
    }

    fn ended(&self) {
        self.0.inc(1);
    }
}
