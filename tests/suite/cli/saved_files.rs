//! Files as editors and Windows save them give the same game.

use std::fs;

use super::Folder;
use super::players::games;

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

#[test]
fn command_lists_and_replays_are_read_in_every_ordinary_form() {
    let folder = games();
    let line =
        |plot| format!(r#"{{"tick":{plot},"seat":1,"command":"claim","args":{{"plot":{plot},"note":"é"}}}}"#);
    let commands = format!("{}\n{}\n", line(1), line(2));
    folder.write("c", &commands);
    let expected = folder.json("run race --commands c --record r")["hash"].clone();
    let replay = fs::read_to_string(folder.path("r")).unwrap();
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.lines().flat_map(|line| ["\u{feff}", line, "\r\n"]).collect::<String>().into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace('\n', " \t\n\n  ").trim_end().into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for form in forms {
        folder.write("c", form(&commands));
        folder.write("r", form(&replay));
        assert_eq!(folder.json("run race --commands c")["hash"], expected);
        assert_eq!(folder.json("replay r")["hash"], expected);
    }
    folder.write("c", commands.replace("1,", "1.0,") + &"\n".repeat(100_000));
    assert_eq!(folder.json("run race --commands c")["hash"], expected);
    folder.write("c", format!("[\n{}", "é".repeat(100_000)));
    folder.fails("run race --commands c", 1, &["c:1:1", "without a list"]);
}

#[test]
fn pasted_characters_are_named_in_code_and_left_alone_in_text() {
    let harmless = "local café = { '“\\'“', \"\u{a0}\", [==[]] —]==] } -- it’s\n--[[\n“ ]] ";
    let folder = Folder::with(&[("m/scripts/a.lua", harmless)]);
    folder.ok("check m");
    for (code, what) in [
        ("local t = {\u{a0}a = 1 }", "a no-break space"),
        ("print “hello”", "a curly quote"),
        ("— a comment", "a typographic dash"),
        ("\u{feff}local a", "an invisible character"),
    ] {
        folder.write("m/scripts/a.lua", format!("{harmless}{code}"));
        folder.fails("check m", 1, &["a.lua:3:", what]);
    }
}

#[test]
fn files_that_would_silently_be_left_out_are_errors() {
    for (path, words) in [
        ("m/scripts/a.lua.txt", "take the .txt off"),
        ("m/entities/b.YML.TXT", "take the .txt off"),
        ("m/mod.yaml.txt", "take the .txt off"),
        ("m/script/a.lua", "name the folder `scripts`"),
        ("m/a.lua", "move it into scripts/"),
    ] {
        Folder::with(&[("m/entities/a.yaml", ""), (path, "")]).fails("check m", 1, &[words]);
    }
    let harmless =
        ["m/scripts/a.lua", "m/scripts/a.lua.txt", "m/scripts/notes.txt", "m/tool.lua", "m/test/a.sh"];
    Folder::with(&harmless.map(|path| (path, ""))).ok("check m");
}

#[test]
fn a_file_or_the_working_folder_in_place_of_a_mod_leads_to_the_mod() {
    let folder = Folder::with(&[("m/scripts/a.lua", "")]);
    folder.fails("check m/scripts/a.lua", 1, &["its mod's folder, `m`"]);
    let inside = folder.command("check m").current_dir(folder.path("m")).output().unwrap();
    assert!(String::from_utf8_lossy(&inside.stderr).contains("a mod is `.`"), "{inside:?}");
}
