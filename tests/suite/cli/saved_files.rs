//! Files as editors and Windows save them give the same game.

use std::fs;

use super::Folder;

#[test]
fn marks_line_ends_and_encodings_make_no_difference() {
    let folder = Folder::with(&[]);
    folder.ok("new m");
    let paths = ["m/mod.yaml", "m/entities/fires.yaml", "m/scripts/fire.lua"];
    let clean = paths.map(|path| fs::read_to_string(folder.path(path)).unwrap());
    let expected = folder.json("run m --ticks 30")["hash"].clone();
    let forms: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        // `---` is a comment in Lua.
        |text| format!("\u{feff}---\n{text}").replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace('\n', " \t\n\t\n").trim_end().into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for form in forms {
        paths.iter().zip(&clean).for_each(|(path, text)| folder.write(path, form(text)));
        assert_eq!(folder.json("run m --ticks 30")["hash"], expected);
    }
}
