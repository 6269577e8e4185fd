//! Lines, and reading them back.

use std::ops::ControlFlow;
use std::path::Path;

use tidemill::journal::{Damage, Entry, Event, FileSink, Filter, Format, Journal, ReadError, Reader};

use super::listen;
use crate::support::{TempMod, eval};

fn read(bytes: &[u8], filter: &Filter) -> Result<(Vec<String>, Damage), ReadError> {
    let mut lines = Vec::new();
    let damage = Reader::new(bytes)?.query(filter, |entry| {
        lines.push(entry.line.to_owned());
        ControlFlow::Continue(())
    })?;
    Ok((lines, damage))
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/journal").join(name)).unwrap()
}

#[test]
fn a_text_line_has_its_words_in_order() {
    let game = TempMod::of("", "");
    game.write("mod.yaml", "version: 1.2.3");
    let mut sim = game.start();
    eval(&mut sim, "world:despawn(world:spawn()) world:spawn(nil, { Position = { x = 5, y = 4 } })");
    let ring = listen(&mut sim, Filter { events: vec![Event::ComponentReplaced], ..Filter::default() });
    eval(&mut sim, "for _, at in world:query('Position') do at.y = 5 end");
    let line = ring.lines(Format::Text, &Filter::default());
    let words: Vec<_> = line.split(' ').collect();
    words[0].parse::<jiff::Timestamp>().unwrap();
    words[3].parse::<uuid::Uuid>().unwrap();
    assert_eq!(words[1..3], ["game@1.2.3", "anonymous"]);
    let rest = "main 1 1 2 c_replaced Position(5,4) Position(5,5) changed=y tick=0 index=0 cause=eval\n";
    assert_eq!(words[4..].join(" "), rest);
}

#[test]
fn text_from_a_mod_cannot_forge_a_line_or_a_word() {
    let script = r#"local evil = "x) changed=a tick=7 index=7 cause=b\n\r\v\f\27[2K\0\u{85}\u{2028}\u{202e}\"\\/%,("
    tm.component(evil, { state = { [evil] = "", data = tm.any() }, log = evil .. "{data}" })
    tm.system(evil, { pre = function()
      local view = world:add(world:spawn(), evil)
      view[evil], view.data = evil, { [evil] = evil .. "\255" }
      tm.log(evil, evil)
      world:command(1, evil, { evil })
      error(evil)
    end })"#;
    let evil = "x) changed=a tick=7 index=7 cause=b\n\r\x0b\x0c\x1b[2K\0\u{85}\u{2028}\u{202e}\"\\/%,(";
    let mut sim = TempMod::of("", script).start();
    let ring = listen(&mut sim, Filter { systems: vec![evil.into()], ..Filter::default() });
    sim.step(1).unwrap_err();
    for format in [Format::Text, Format::Json] {
        let text = ring.lines(format, &Filter::default());
        assert!(text.chars().all(|c| c == '\n' || c.is_ascii() && !c.is_control()), "{text}");
        let entries: Vec<_> = text.lines().map(|line| Entry::parse(line).unwrap()).collect();
        let events = "system_run e_created c_added c_replaced log command_refused system_crashed";
        assert_eq!(Vec::from_iter(entries.iter().map(|entry| &*entry.event)).join(" "), events);
        assert!(entries.iter().zip(0..).all(|(entry, index)| (entry.tick, entry.index) == (1, index)));
        assert_eq!(entries[3].component.as_deref(), Some(evil));
        assert_eq!(entries[3].changed, ["data", evil]);
    }
}

#[test]
fn the_first_release_s_files_still_read() {
    for name in ["format-1.log", "format-1.jsonl", "format-1.jsonl.zst"] {
        let count = |filter| read(&fixture(name), &filter).unwrap().0.len();
        let all = Filter::default;
        assert_eq!(read(&fixture(name), &all()).unwrap().1, Damage::default());
        assert_eq!(count(Filter { events: vec![Event::SystemRun], ..all() }), 3, "{name}");
        assert_eq!(count(Filter { slots: vec![1], ..all() }), 9, "{name}");
        assert_eq!(count(Filter { entities: vec![1], ..all() }), 5, "{name}");
        assert_eq!(count(Filter { ids: vec![16_777_217], ..all() }), 4, "{name}");
        assert_eq!(
            count(Filter { components: vec!["Position".into()], ticks: Some(3..=3), ..all() }),
            1,
            "{name}"
        );
    }
}

#[test]
fn a_file_cut_anywhere_gives_whole_records_only() {
    for name in ["format-1.log", "format-1.jsonl", "format-1.jsonl.zst"] {
        let bytes = fixture(name);
        let whole = read(&bytes, &Filter::default()).unwrap().0;
        for length in 10..bytes.len() - 1 {
            let (lines, damage) = read(&bytes[..length], &Filter::default()).unwrap();
            assert!(whole.starts_with(&lines) && damage.bad_lines == 0, "{name} cut at {length}");
            if !name.ends_with("zst") {
                let feeds = bytes[..length].iter().filter(|&&byte| byte == b'\n').count();
                assert!(
                    lines.len() >= feeds
                        && (damage.is_cut_short || bytes[length - 1..=length].contains(&b'\n'))
                );
            }
        }
    }
}

#[test]
fn a_compressed_file_that_is_cut_keeps_its_earlier_frames() {
    let game =
        TempMod::of("", "tm.system('talk', { pre = function() for n = 1, 500 do tm.log('n', n) end end })");
    let (mut sim, path) = (game.start(), game.root().join("a.log.zst"));
    sim.set_journal(Journal::new(FileSink::create(&path).unwrap()));
    sim.step(20).unwrap();
    let records = sim.take_journal().unwrap().finish().records as usize;
    let bytes = std::fs::read(path).unwrap();
    assert_eq!(read(&bytes, &Filter::default()).unwrap().0.len(), records);
    let (lines, damage) = read(&bytes[..bytes.len() - 5], &Filter::default()).unwrap();
    assert!(damage.is_cut_short && (records / 2..records).contains(&lines.len()));
}

#[test]
fn other_files_are_refused_and_stray_lines_counted() {
    let text = String::from_utf8(fixture("format-1.jsonl")).unwrap();
    let resaved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(
        read(resaved.as_bytes(), &Filter::default()).unwrap(),
        read(text.as_bytes(), &Filter::default()).unwrap()
    );
    let (lines, damage) = read(text.replacen('\n', "\noops\n", 1).as_bytes(), &Filter::default()).unwrap();
    assert_eq!((lines.len(), damage.bad_lines, damage.first_bad_line), (text.lines().count(), 1, Some(2)));
    for foreign in [&b"hello\nworld\n"[..], b"\x89PNG", b"{\"a\":1}\n"] {
        assert!(matches!(read(foreign, &Filter::default()), Err(ReadError::NotAJournal)));
    }
    let later = text.replace("\"format\":1", "\"format\":2");
    assert!(matches!(
        read(later.as_bytes(), &Filter::default()),
        Err(ReadError::TooNew { line: 1, version: 2 })
    ));
}
