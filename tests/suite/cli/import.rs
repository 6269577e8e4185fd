//! `tidemill import`.

use std::fs;

use super::Folder;

const IMPORT: &str = "import zoo.sql --map map.yaml --out zoo/entities";
const DUMP: &str = include_str!("../../fixtures/import/zoo.sql");
const MAP: &str = include_str!("../../fixtures/import/map.yaml");

fn zoo() -> Folder {
    let script = include_str!("../../fixtures/import/zoo/scripts/animal.lua");
    Folder::with(&[("zoo.sql", DUMP), ("map.yaml", MAP), ("zoo/scripts/animal.lua", script)])
}

/// The zoo, with a map of one query.
fn zoo_with(sql: &str, template: &str) -> Folder {
    let folder = zoo();
    folder.write("map.yaml", format!("mods: zoo\nentities:\n  - sql: {sql}\n    template: {template}\n"));
    folder
}

/// The path and the text of every file under `inner`.
fn files(folder: &Folder, inner: &str) -> Vec<(String, String)> {
    let root = folder.path(inner);
    let entries = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().map(Result::unwrap);
    let read = |entry: walkdir::DirEntry| {
        let path = entry.path().strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        (path, fs::read_to_string(entry.path()).unwrap())
    };
    entries.filter(|entry| entry.file_type().is_file()).map(read).collect()
}

#[track_caller]
fn fails_and_writes_nothing(folder: &Folder, arguments: &str, words: &[&str]) {
    folder.fails(arguments, 1, words);
    assert!(!folder.path("zoo/entities").exists());
}

#[test]
fn rows_become_one_tidy_file_each_and_load() {
    let folder = zoo();
    assert!(folder.ok(IMPORT).contains("wrote 2 entities"));
    let wolf = "id: 1\nname: Grey Wolf\ncomponents:\n  Animal:\n    speed: 2.5\n    tame: false\n    diet:\n      \
                hare: 1\n      sheep: 3\n    calls:\n    - howl\n    - growl\n  Pack:\n    size: 6\n";
    let sheep = "id: 2\nname: Sheep\ncomponents:\n  Animal:\n    tame: true\n    diet:\n      grass: 5\n";
    let expected = [("animals/grey_wolf.yaml", wolf), ("animals/sheep.yaml", sheep)];
    assert_eq!(files(&folder, "zoo/entities"), expected.map(|(path, text)| (path.into(), text.into())));
    assert!(folder.ok("check zoo").contains("2 templates"));
}

#[test]
fn a_database_and_dumps_in_any_form_give_the_same_files() {
    let folder = zoo();
    rusqlite::Connection::open(folder.path("zoo.db")).unwrap().execute_batch(DUMP).unwrap();
    let database = fs::read(folder.path("zoo.db")).unwrap();
    let (tables, rows) = DUMP.split_at(DUMP.find("BEGIN").unwrap());
    folder.write("parts/1.sql", tables);
    folder.write("parts/2.SQL", format!("\u{feff}{}VACUUM", rows.replace('\n', "\r\n")));
    folder.write("parts/notes.txt", "not SQL");
    for (at, source) in ["zoo.sql", "zoo.db", "parts", "parts/1.sql parts/2.SQL"].into_iter().enumerate() {
        folder.ok(&format!("import {source} --map map.yaml --out out{at}"));
        assert_eq!(files(&folder, &format!("out{at}")), files(&folder, "out0"));
    }
    assert_eq!(fs::read(folder.path("zoo.db")).unwrap(), database);
    folder.fails("import zoo.db zoo.sql --map map.yaml --out out", 1, &["must be imported alone"]);
    folder.write("cut.db", &database[..50]);
    folder.fails("import cut.db --map map.yaml --out out", 1, &["cannot read cut.db"]);
}

#[test]
fn only_force_overwrites_and_a_failure_leaves_the_old_files() {
    let folder = zoo();
    folder.write("zoo/entities/animals/sheep.yaml", "id: 2\nname: Mine\n");
    let before = files(&folder, "zoo/entities");
    folder.fails(IMPORT, 1, &["sheep.yaml already exists", "--force"]);
    assert_eq!(files(&folder, "zoo/entities"), before);
    folder.ok(&format!("{IMPORT} --force"));
    assert!(folder.ok("show zoo 2").contains("Sheep"));

    // The second entity's folder cannot be made, once the first is in place.
    folder.write("map.yaml", MAP.replace("folder: animals", "folder: $name"));
    folder.write("out/grey_wolf/grey_wolf.yaml", "old");
    folder.write("out/sheep", "in the way");
    let before = files(&folder, "out");
    folder.fails("import zoo.sql --map map.yaml --out out --force --no-check", 1, &["cannot write"]);
    assert_eq!(files(&folder, "out"), before);
}

#[test]
fn the_result_is_checked_against_the_mods() {
    let folder = zoo_with("SELECT * FROM animal", "{id: $id, components: {Pack: {size: $name}}}");
    fails_and_writes_nothing(&folder, IMPORT, &["1.yaml:4", "Grey Wolf", "--no-check"]);
    folder.write("map.yaml", MAP.replace("mods: [zoo]", ""));
    fails_and_writes_nothing(&folder, IMPORT, &["names no mods"]);
    assert!(folder.ok(&format!("{IMPORT} --no-check")).contains("unchecked"));
}

#[test]
fn any_id_gets_a_safe_file_of_its_own_and_stays_text() {
    let ids = "VALUES ('../../up'), ('/up'), ('UP'), ('up-2'), ('con'), ('mod'), ('.'), ('7'), (7), ('a: [b'), \
               ('no'), ('null'), ('x' || char(10) || '---'), (printf('%.300c', 'z'))";
    let folder = zoo_with(&format!("\"{ids}\""), "{id: $column1, name: $column1 as text}");
    folder.ok(IMPORT);
    let names: Vec<_> =
        files(&folder, "zoo/entities").into_iter().map(|(path, _)| path.replace(".yaml", "")).collect();
    assert_eq!(
        names.join(" "),
        format!("7-2 7 _ a_b con_ mod_ no null up-2 up-3 up up_2 x {}", "z".repeat(80))
    );
    assert!(folder.ok("check zoo").contains("14 templates"));
}

#[test]
fn casts_and_literals_keep_their_meaning() {
    let folder = zoo_with(
        r#"SELECT 'x' AS id, ' 12' AS n, '["moo"]' AS j, 'Yes' AS b"#,
        "{id: $ID, name: $$5, components: {Animal: {speed: $n as number, calls: $j as json, tame: $b as bool}, Pack: }}",
    );
    folder.ok(IMPORT);
    let expected = "id: x\nname: $5\ncomponents:\n  Animal:\n    speed: 12\n    calls:\n    - moo\n    tame: true\n  Pack: null\n";
    assert_eq!(files(&folder, "zoo/entities")[0].1, expected);
}

#[test]
fn mistakes_in_the_map_are_located() {
    let all = "SELECT * FROM animal";
    let cases: &[(&str, &str, &[&str])] = &[
        ("SELECT * FROM animl", "{id: $id}", &["map.yaml:3:10", "no such table", "`animal`"]),
        ("DELETE FROM animal RETURNING id", "{id: $id}", &["map.yaml:3:10", "only reads"]),
        ("SELECT 1 AS id WHERE 0", "{id: $id}", &["nothing to import"]),
        ("SELECT * FROM animal a, animal b", "{id: $id}", &["two columns `id`"]),
        ("SELECT x'ff' AS id", "{id: $id}", &["map.yaml:4:20", "blob"]),
        (all, "{id: $idd, name: $nam}", &["map.yaml:4:20", "map.yaml:4:32", "`name`"]),
        (all, "{name: $name}", &["with an `id`"]),
        (all, "{id: $speed}", &["an id must be", "row 1"]),
        (all, "{id: same}", &["the same id", "row 2"]),
        (all, "{id: $id, a: $name as bool}", &["\"Grey Wolf\" is not a boolean"]),
        (all, "{id: $id, a: {sql: SELECT * FROM meal}}", &["exactly one of"]),
        (all, "{id: $id, a: {sql: SELECT * FROM meal, one: $food}}", &["but 3 match"]),
        (all, "{id: $id, a: {sql: SELECT * FROM meal, map: {$animal: $food}}}", &["comes twice"]),
        (all, "{id: $id, a: {sql: SELECT * FROM meal, where: {anmal: $id}, list: 1}}", &["`animal`"]),
        (all, "{id: $id, a: {sql: SELECT * FROM meal WHERE animal = $id, list: 1}}", &["no parameters"]),
    ];
    for (sql, template, words) in cases {
        fails_and_writes_nothing(&zoo_with(sql, template), IMPORT, words);
    }
}

#[test]
fn a_dump_reaches_no_other_file_and_its_mistakes_are_located() {
    for (statement, words) in [
        ("ATTACH 'other.db' AS other;", "may not open other files"),
        ("ATTACH 'other' || '.db' AS other;", "may not open other files"),
        ("VACUUM INTO 'other.db';", "may not open other files"),
        ("SELECT load_extension('./other.db');", "not authorized"),
        ("INSERT INTO animal (id, name) VALUES (1, 'twin');", "UNIQUE"),
        ("INSERT INTO animal VALUE (3);", "syntax error"),
        ("BEGIN;", "cut off"),
        ("DROP\u{a0}TABLE meal;", "no-break space"),
    ] {
        let folder = zoo();
        folder.write("zoo.sql", format!("{DUMP}-- One more.\n{statement}\n"));
        fails_and_writes_nothing(
            &folder,
            IMPORT,
            &[words, &format!("zoo.sql:{}:", DUMP.lines().count() + 2)],
        );
        assert!(!folder.path("other.db").exists());
    }
}

#[test]
fn a_dumped_virtual_table_and_the_schema_can_be_read() {
    let sql = "SELECT name AS id FROM pragma_table_info('meal') JOIN words ON word = name";
    let folder = zoo_with(sql, "{id: $id}");
    folder.write(
        "words.sql",
        "CREATE VIRTUAL TABLE words USING fts5(word); INSERT INTO words VALUES ('food');
        PRAGMA writable_schema=ON;
        INSERT INTO sqlite_schema VALUES ('table', 'late', 'late', 0, 'CREATE VIRTUAL TABLE late USING fts5vocab(words, row)');
        PRAGMA writable_schema=OFF;",
    );
    folder.write("last.sql", "SELECT * FROM late;");
    assert!(folder.ok(&IMPORT.replace("zoo.sql", "zoo.sql words.sql last.sql")).contains("wrote 1 entity"));
}

#[test]
fn runaway_sql_ends_at_the_limits() {
    let endless = "WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n)";
    let slow_function = "SELECT instr(printf('%.9000000c', 'a'), printf('%.4000000c', 'a') || 'b')";
    for (sql, limit, words) in [
        (format!("{endless} SELECT count(*) FROM n"), "--time-limit 0.5", "time limit"),
        (slow_function.into(), "--time-limit 0.5", "time limit"),
        (format!("{endless} SELECT zeroblob(10000), id FROM n ORDER BY -id"), "--memory-limit 16", "memory"),
    ] {
        let arguments = format!("{IMPORT} {limit}");
        fails_and_writes_nothing(&zoo_with(&sql, "{id: 1}"), &arguments, &[words, "map.yaml:3"]);
        let folder = zoo();
        folder.write("zoo.sql", format!("SELECT 1;\n{sql};"));
        fails_and_writes_nothing(&folder, &arguments, &[words, "zoo.sql:2"]);
    }
    let rows = zoo_with(&format!("{endless} SELECT id FROM n"), "{id: $id}");
    fails_and_writes_nothing(&rows, &format!("{IMPORT} --memory-limit 4"), &["memory"]);
    fails_and_writes_nothing(&zoo(), &format!("{IMPORT} --memory-limit 1KiB"), &["--memory-limit raises it"]);
}
