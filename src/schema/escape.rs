//! Users' text as messages show it.

use unicode_normalization::char::is_combining_mark;

pub trait Escape {
    /// On one line, with all that cannot be seen spelt out. `escape_debug` would also spell out accents, and with
    /// them the vowels of Hindi and Thai.
    fn escaped(&self) -> String;

    /// The same in double quotes, which Lua reads back as it was.
    fn quoted(&self) -> String {
        format!("\"{}\"", self.escaped().replace('"', "\\\""))
    }
}

impl Escape for str {
    fn escaped(&self) -> String {
        let mut shown = String::with_capacity(self.len());
        for (at, letter) in self.char_indices() {
            // A mark at the start would join whatever stands before the text.
            if matches!(letter, '\'' | '"') || at > 0 && is_combining_mark(letter) {
                shown.push(letter);
            } else {
                shown.extend(letter.escape_debug());
            }
        }
        shown
    }
}

#[cfg(test)]
mod tests {
    use super::Escape;

    #[test]
    fn any_script_stays_readable_and_the_invisible_is_spelt_out() {
        for plain in ["नमस्ते", "น้ำ", "e\u{301}", "it's \"so\""] {
            assert_eq!(plain.escaped(), plain);
        }
        assert_eq!("it's \"น้ำ\"".quoted(), r#""it's \"น้ำ\"""#);
        assert_eq!("\u{301}a\n\u{1b}\u{200b}\u{202e}\\".escaped(), r"\u{301}a\n\u{1b}\u{200b}\u{202e}\\");
    }
}
