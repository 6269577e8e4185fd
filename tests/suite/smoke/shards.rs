//! `--shard` and `merge`.

use super::{failed, folder, last_line, read, shell, timeless};

const RUN: &str = "smoke m --seeds 1..10 --ticks 40 --sweep fault=none,error --set odds=0.4 --coverage";

#[test]
fn merged_shards_equal_one_run() {
    let folder = folder();
    let whole = timeless(failed(&folder, &format!("{RUN} --out whole")));
    (1..=3).for_each(|shard| drop(folder.run(&format!("{RUN} --shard {shard}/3 --out s{shard}"))));
    assert_eq!(timeless(failed(&folder, "merge s3 s1/results.json s2 --out all")), whole);
    let replay = whole["failures"][0]["files"][0].as_str().unwrap();
    for file in ["coverage.lcov", replay] {
        assert_eq!(read(&folder, &format!("all/{file}")), read(&folder, &format!("whole/{file}")));
    }
    let raw = |out| timeless(last_line(&read(&folder, &format!("{out}/results.json"))));
    assert_eq!(raw("all"), raw("whole"));
}

#[test]
#[ignore = "needs GNU parallel"]
fn gnu_parallel_plays_the_shards() {
    let folder = folder();
    let line = "seq 4 | parallel tidemill smoke nim --seeds 1..50 --jobs 1 --shard {}/4 --out shards/{} &&
                tidemill merge shards/* --json";
    let merged = shell(&folder, line);
    assert_eq!(merged.status, 0, "{merged:?}");
    assert_eq!(timeless(last_line(&merged.stdout)), timeless(folder.json("smoke nim --seeds 1..50")));
}

#[test]
fn shards_that_do_not_fit_are_refused() {
    let folder = folder();
    let shard = |arguments: &str| drop(folder.ok(&format!("smoke nim --seeds 1..6 {arguments}")));
    shard("--shard 1/2 --out a");
    shard("--shard 2/2 --out b");
    shard("--shard 2/3 --out third");
    shard("--shard 2/2 --set sticks=5 --out set");
    shard("--shard 1/9 --out empty");
    folder.write("nim/scripts/more.lua", "");
    shard("--shard 2/2 --out edited");
    let results = read(&folder, "b/results.json");
    folder.write("cut/results.json", &results[..results.find(r#""seed":6"#).unwrap()]);
    folder.write("stray/results.json", results.replace(r#""seed":6"#, r#""seed":60"#));
    std::fs::File::create(folder.path("huge")).unwrap().set_len((4 << 30) + 1).unwrap();
    for (arguments, words) in [
        ("a huge", "larger than the limit of 4 GiB"),
        ("a", "nobody played the seeds 4..6"),
        ("a b a", "`a` and `a` overlap: both hold seed 1"),
        ("a b third", "overlap: both hold seed 3"),
        ("a set", "different --set"),
        ("a edited", "different content"),
        ("a cut", "EOF while parsing"),
        ("a stray", "do not fit together"),
        ("a nim", "cannot read the results"),
    ] {
        folder.fails(&format!("merge {arguments}"), 1, &[words]);
    }
    folder.fails("merge a b --out b", 2, &["would overwrite the shard"]);
    assert!(folder.ok("merge b empty a").contains("6 games"));
}
