//! Shows diagnostics with their source lines, in time that does not depend on the size of the files.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Place, SourceFile};

/// Source longer than this, as in a minified file, is not quoted.
const MOST_QUOTED_BYTES: usize = 2000;

pub fn render(diagnostics: &[Diagnostic], renderer: &Renderer) -> String {
    let rendered = diagnostics.iter().map(|diagnostic| {
        let primary = diagnostic.place.iter().map(|place| (place, None));
        let related = diagnostic.related.as_deref().map(|(place, label)| (place, Some(label.as_str())));
        let group = Group::with_title(Level::ERROR.primary_title(&diagnostic.message))
            .elements(primary.chain(related).map(|(place, label)| quote(place, label)))
            .elements(diagnostic.notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(diagnostic.help.iter().map(|help| Level::HELP.message(help)));
        renderer.render(&[group])
    });
    rendered.collect::<Vec<_>>().join("\n\n")
}

fn quote<'a>(place: &'a Place, label: Option<&'a str>) -> Element<'a> {
    let SourceFile { text, path, .. } = &*place.file;
    let first = text.floor_char_boundary(place.span.start);
    let (line, Range { start, end }) = place.file.line_at(first);
    if end - start > MOST_QUOTED_BYTES || start == end {
        return Origin::path(path).line(line).char_column(place.position().1).into();
    }
    let last = text.floor_char_boundary(place.span.end).clamp(first, end);
    let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
    let annotation = kind.span(first - start..last - start).label(label);
    Snippet::source(&text[start..end]).path(path).line_start(line).annotation(annotation).into()
}
