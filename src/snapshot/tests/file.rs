use std::fs;

use xxhash_rust::xxh3::xxh3_64;

use super::*;

/// The sample's bytes after `edit`, with a length and a checksum that match.
fn resealed(edit: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = sample().to_bytes();
    bytes.truncate(bytes.len() - 8);
    edit(&mut bytes);
    let length = bytes.len() as u64 + 8;
    bytes[12..20].copy_from_slice(&length.to_le_bytes());
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

fn only_section(name: &str, content: &[u8]) -> Vec<u8> {
    resealed(|bytes| {
        bytes.truncate(20);
        bytes.extend(
            [&[name.len() as u8], name.as_bytes(), &(content.len() as u64).to_le_bytes(), content].concat(),
        );
    })
}

fn refusal(bytes: &[u8]) -> String {
    Snapshot::from_bytes(bytes).unwrap_err().0.remove(0).message
}

#[test]
fn everything_comes_back_exactly() {
    let loaded = Snapshot::from_bytes(&sample().to_bytes()).unwrap();
    assert_eq!(loaded, sample());
    assert_eq!(loaded.hash(), sample().hash());
}

#[test]
fn every_cut_and_every_changed_byte_is_refused() {
    let bytes = sample().to_bytes();
    for at in 0..bytes.len() {
        assert!(refusal(&bytes[..at]).contains("cut short"), "{at}");
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x10;
        let expected = match at {
            0..8 => "not a Tidemill save",
            8..12 => "newer",
            _ => "damaged",
        };
        assert!(refusal(&damaged).contains(expected), "{at}");
    }
}

#[test]
fn a_newer_format_or_section_is_named() {
    assert!(refusal(&resealed(|bytes| bytes[8] = 2)).contains("newer version of Tidemill: it has format 2"));
    assert!(
        refusal(&only_section("tides", b""))
            .contains("newer version of Tidemill: it has the section `tides`")
    );
}

#[test]
fn false_counts_and_endless_nesting_are_refused() {
    let huge = b"\xff\xff\xff\xff\xff\xff\xff\xff\x7f";
    assert!(refusal(&only_section("entities", huge)).contains("ends early"));
    assert!(refusal(&only_section("tables", huge)).contains("ends early"));
    assert!(refusal(&only_section("players", &b"l\x01".repeat(100_000))).contains("nests too deeply"));
    let deep_type = [b"\x01\x01A\x01\0\0\0\x01\x01f".as_slice(), &b"o".repeat(100_000)].concat();
    assert!(refusal(&only_section("tables", &deep_type)).contains("nests too deeply"));
}

#[test]
fn random_edits_under_a_valid_checksum_never_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..10_000 {
        let bytes = resealed(|bytes| {
            for _ in 0..random.usize(1..4) {
                let at = random.usize(20..bytes.len());
                bytes[at] = [0, 1, 2, 0xff, random.u8(..)][random.usize(..5)];
            }
        });
        let Ok(loaded) = Snapshot::from_bytes(&bytes) else { continue };
        accepted += 1;
        assert!(loaded.hash() == sample().hash() || !loaded.diff(&sample()).is_empty());
        migrate::Content::sample().carry(&loaded).0.validate().unwrap();
    }
    assert!(accepted > 100);
}

#[test]
fn each_broken_invariant_is_found() {
    let cases: &[(Edit, &str)] = &[
        (|s| s.tick = u64::MAX, "counter"),
        (|s| s.random = [0; 4], "random"),
        (|s| s.entities.births.push(0), "differ in length"),
        (|s| s.entities.births[2] = 3, "births"),
        (|s| s.entities.generations[1] = u32::MAX, "generation"),
        (|s| s.entities.kinds[3] = 4, "templates"),
        (|s| s.entities.free.push(2), "free list"),
        (|s| s.entities.free.push(1), "free list"),
        (|s| s.entities.free.push(0), "free list"),
        (|s| s.tables.reverse(), "components are out of order"),
        (|s| s.tables[0].slots.reverse(), "rows are out of order"),
        (|s| s.tables[0].slots[0] = 2, "no entity"),
        (|s| s.tables[0].slots[0] = 0, "no entity"),
        (|s| s.tables[0].overrides[0].0 = 4, "no row"),
        (|s| cells(s, 0).push(0.0), "length"),
        (|s| cells(s, 0)[0] = f64::NAN, "not a number"),
        (|s| cells(s, 2)[0] = 3.0, "not one of calm, angry"),
        (|s| cells(s, 3)[0] = 0.5, "not an entity"),
        (|s| s.tables[0].columns[1] = Column::Values(vec![n(1), n(2)]), "expected a list"),
        (|s| s.players = Value::Map(vec![(n(2), n(0)), (n(1), n(0))]), "keys are out of order"),
        (|s| s.players = Value::Map(vec![(Value::Number(3e9), n(0))]), "no seat"),
        (|s| s.timers_booked = 1, "never booked"),
        (|s| s.timers[0].message.target = Some(EntityId::new(1, 1)), "dead entity"),
        (|s| s.events[0].data = n(f64::NAN), "NaN"),
        (|s| s.marks.values_mut().for_each(|slots| slots.push(9)), "marks"),
        (|s| s.grids.values_mut().for_each(|grid| grid.width = 9), "size"),
    ];
    for (edit, expected) in cases {
        let message = refusal(&edited(edit).to_bytes());
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_save_takes_over_a_leftover_draft_and_a_failed_one_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.save");
    fs::write(folder.path().join(".game.save.tmp"), [7; 10_000]).unwrap();
    sample().save(&path).unwrap();
    assert!(edited(|s| cells(s, 0)[0] = f64::NAN).save(&path).is_err());
    assert!(sample().save(folder.path()).unwrap_err().to_string().contains("not a regular file"));
    assert_eq!(Snapshot::load(&path).unwrap(), sample());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert!(Snapshot::load(&folder.path().join("gone.save")).unwrap_err().to_string().contains("gone.save"));
}

#[test]
fn saves_to_one_path_at_once_never_mix() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("game.save");
    std::thread::scope(|scope| {
        for size in 0..4 {
            scope.spawn(move || {
                let snapshot = edited(|s| s.players = "x".repeat(size * 20_000).as_str().into());
                for _ in 0..20 {
                    snapshot.save(path).unwrap();
                    Snapshot::load(path).unwrap();
                }
            });
        }
    });
}
