//! The fenced blocks of a Markdown page.

pub struct Block {
    /// What follows the opening fence.
    pub info: String,
    pub text: String,
    /// The line of the opening fence.
    pub line: usize,
}

impl Block {
    pub fn words(&self) -> Vec<&str> {
        self.info.split_whitespace().collect()
    }

    /// The path in a first line such as `-- camp/scripts/fire.lua`.
    pub fn named_file(&self) -> Option<&str> {
        let path = self.text.lines().next()?.strip_prefix(if self.info == "lua" { "-- " } else { "# " })?;
        let is_relative = path.starts_with(char::is_alphanumeric) && !path.contains("..");
        (is_relative && !path.contains(' ') && path.ends_with(&format!(".{}", self.info))).then_some(path)
    }
}

pub fn of(markdown: &str) -> Vec<Block> {
    let (mut lines, mut blocks) = (markdown.lines().zip(1..), Vec::new());
    while let Some((opening, line)) = lines.next() {
        if let Some(info) = opening.trim().strip_prefix("```") {
            let inside = lines.by_ref().take_while(|(text, _)| text.trim() != "```");
            let text = inside.map(|(text, _)| format!("{text}\n")).collect();
            blocks.push(Block { info: info.into(), text, line });
        }
    }
    blocks
}
