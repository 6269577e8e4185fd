use super::*;

fn lines(other: &Snapshot) -> Vec<String> {
    sample().diff(other).iter().map(ToString::to_string).collect()
}

#[test]
fn what_changes_the_hash_is_named() {
    let cases: &[(Edit, &str)] = &[
        (|s| s.tick = 11, "tick: 10 -> 11"),
        (|s| s.random[0] = 9, "random state: \"0000000000000001"),
        (|s| s.entities.created = 5, "entities created: 4 -> 5"),
        (|s| s.entities.free.clear(), "free slots[1]: 2 -> nil"),
        (|s| s.entities.generations[1] = 2, "generation of slot[2]: 1 -> 2"),
        (|s| s.entities.births[2] = 1, "entity 3 (hare) birth order: 2 -> 1"),
        (|s| s.entities.kinds[3] = 2, "entity 4 template: nil -> \"wolf\""),
        (|s| s.timers_booked = 3, "timers booked: 2 -> 3"),
        (|s| s.timers[0].due = 13, "timers[2].due: 12 -> 13"),
        (|s| s.events[0].data = n(2), "events[1].data: 1 -> 2"),
        (|s| s.marks.values_mut().for_each(|slots| slots.push(3)), "marks.mourn[3]: nil -> true"),
        (|s| s.grids.values_mut().for_each(|grid| grid.costs[5] = 0), "grids.land[2][1]: 1 -> 0"),
        (|s| s.grids.clear(), "grids.land: {height: 2, width: 3} -> nil"),
        (|s| cells(s, 0)[1] = 0.0, "entity 3 (hare) Beast.heat: -0 -> 0"),
        (|s| cells(s, 2)[0] = 1.0, "entity 1 (wolf) Beast.mood: \"angry\" -> \"calm\""),
        (|s| s.tables[0].overrides.clear(), "entity 3 (hare) override of Beast: {speed: 9} -> nil"),
        (|s| s.tables[1].columns[3] = Column::Cells(vec![0.0]), "Weather.wet: true -> false"),
        (|s| s.tables.push(table("Zeal", &[4], vec![])), "entity 4 Zeal: nil -> {}"),
        (
            |s| {
                let meals = Value::List(vec![Value::record([("what", "deer".into())]); 2]);
                s.tables[0].columns[1] = Column::Values(vec![meals, Value::List(vec![])]);
            },
            "entity 1 (wolf) Beast.meals[2].what: \"hare\" -> \"deer\"",
        ),
        (
            |s| {
                s.tables[0].fields[2] = field("mood", choice(&["angry", "calm"]));
                cells(s, 2).reverse();
            },
            "hash of equal values under different schemas",
        ),
    ];
    for (edit, expected) in cases {
        let other = edited(edit);
        other.validate().unwrap();
        assert_ne!(other.hash(), sample().hash(), "{expected}");
        assert!(matches!(&lines(&other)[..], [line] if line.starts_with(expected)), "{:?}", lines(&other));
    }
}

#[test]
fn a_reused_slot_shows_as_two_entities() {
    let other = edited(|s| s.entities.generations[3] = 1);
    assert_eq!(lines(&other), ["entity 4: {} -> nil", "entity 16777220: nil -> {}"]);
}

#[test]
fn what_is_not_hashed_is_no_difference() {
    let other = edited(|s| {
        (s.mods, s.seed, s.settings, s.players) = Default::default();
        s.entities.templates[0].components.clear();
        s.tables[0].version = 7;
        s.tables[0].fields[0].ty.doc = "Degrees.".into();
    });
    assert_eq!(other.hash(), sample().hash());
    assert_eq!(lines(&other), [""; 0]);
}
