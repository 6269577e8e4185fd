//! Rewords the YAML parser's errors so that they name the cause.

use std::sync::Arc;

use super::{Diagnostic, Place, SourceFile};

/// Words of the parser's, and what usually lies behind them.
const CAUSES: [(&str, &str); 9] = [
    ("mapping values are not allowed", "check the indentation, and put text that holds `: ` in quotes"),
    ("could not find expected ':'", "a key needs `:` and a space after it"),
    ("expected ',' or ']'", "a `,` or a closing `]` is missing"),
    ("expected ',' or '}'", "a `,` or a closing `}` is missing"),
    ("while scanning a quoted scalar", "a closing quote is missing"),
    ("did not find expected", "check the indentation: the entries of one list or map start in one column"),
    ("cannot start any token", "put text that starts with this character in quotes"),
    ("unknown anchor", "an alias needs an `&anchor` above it in the same document"),
    ("repetition limit", "aliases expand to too many values; share them through `extends`"),
];

/// `message` is the parser's, about the byte at `offset`.
pub fn explain(file: &Arc<SourceFile>, message: &str, offset: usize) -> Diagnostic {
    let (problem, context) = message.split_once(", while ").unwrap_or((message, ""));
    let (problem, offset) = match problem.split_once(" at position ") {
        Some((problem, position)) => (problem, position.parse().unwrap_or(offset)),
        None => (problem.split(" at line ").next().unwrap_or(problem), offset),
    };
    // The end of the file has no line to show.
    let is_at_end = offset >= file.text.len();
    let place =
        Place::of_char(file, if is_at_end { file.text.trim_end().len().saturating_sub(1) } else { offset });
    let line_start = file.line_at(place.span.start).1.start;
    let indentation = file.text[line_start..].bytes().take_while(|byte| b" \t-".contains(byte));
    if let Some((column, _)) = indentation.enumerate().find(|&(_, byte)| byte == b'\t') {
        return Diagnostic::new("this line is indented with a tab, which YAML does not allow")
            .at(Place::of_char(file, line_start + column))
            .help("indent with spaces".to_owned());
    }
    let help = match CAUSES.iter().find(|(words, _)| message.contains(words)) {
        _ if file.text[line_start..].starts_with("```") => {
            Some("take out the Markdown fence lines".to_owned())
        }
        _ if is_at_end && context.contains("flow") => {
            Some("the text ends before a bracket is closed".to_owned())
        }
        cause => cause.map(|&(_, help)| help.to_owned()),
    };
    let error = Diagnostic::new(format!("invalid YAML: {problem}")).at(place).help(help);
    if context.is_empty() { error } else { error.note(format!("while {context}")) }
}
