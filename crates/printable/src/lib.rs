//! Shows the names of users' files and classes, which may hold anything, as plain text.
//!
//! ```
//! assert_eq!(printable::name("wave\n\u{1b}[2J\u{202e}"), r"wave\n\u{1b}[2J\u{202e}");
//! assert_eq!(printable::name("坐下 d'été"), "坐下 d'été");
//! ```

use std::ffi::OsStr;

/// Whether a character steers a terminal, ends a line, or changes the direction of the text.
pub fn steers(letter: char) -> bool {
    let directs = matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2066}'..='\u{2069}');
    letter.is_control() || directs || ('\u{2028}'..='\u{202e}').contains(&letter)
}

/// A name or path on one line, with each character that [steers] written as its escape.
pub fn name(name: impl AsRef<OsStr>) -> String {
    escaped(&name.as_ref().to_string_lossy(), steers)
}

/// Several [names](name), with commas between them.
pub fn names(names: &[impl AsRef<OsStr>]) -> String {
    names.iter().map(name).collect::<Vec<_>>().join(", ")
}

/// The same for a whole message, which keeps its own lines and tabs.
pub fn message(text: &str) -> String {
    escaped(text, |letter| steers(letter) && !matches!(letter, '\n' | '\t'))
}

fn escaped(text: &str, needs_escape: fn(char) -> bool) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if needs_escape(letter) {
            shown.extend(letter.escape_default())
        } else {
            shown.push(letter)
        }
    }
    shown
}
