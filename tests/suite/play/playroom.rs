//! The playroom, from the side of a front end.

use std::num::NonZeroU64;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use tidemill::Notice;
use tidemill::play::GameState::{Finished, Initialized, Over, Paused, Running, Stopped};
use tidemill::play::{
    Command, News, PlayerState, Playroom, Series, Setup, Speed, Status, Tally, Termination,
};

use super::{NIM, RACE, claim, field, hash, players, take};
use crate::support::{TempMod, assert_mentions};

const PATIENCE: Duration = Duration::from_secs(30);

fn open(files: &[(&str, &str)], names: &str, adjust: impl FnOnce(&mut Setup)) -> (Playroom, Receiver<News>) {
    let game = TempMod::new(files);
    let mut setup = Setup::new(game.options(), players(names));
    adjust(&mut setup);
    let room = Playroom::open(setup).unwrap();
    let news = room.observe();
    (room, news)
}

#[track_caller]
fn poll(room: &Playroom, is_reached: impl Fn(&Status) -> bool) -> Status {
    let started = Instant::now();
    loop {
        let status = room.status();
        if is_reached(&status) {
            return status;
        }
        assert!(started.elapsed() < PATIENCE, "{status:?}");
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// The news up to the first that is wanted, which comes last.
#[track_caller]
fn hear(news: &Receiver<News>, is_wanted: impl Fn(&News) -> bool) -> Vec<News> {
    let mut heard = Vec::new();
    while !heard.last().is_some_and(&is_wanted) {
        heard.push(news.recv_timeout(PATIENCE).unwrap());
    }
    heard
}

fn states(status: &Status) -> Vec<PlayerState> {
    status.players.iter().map(|player| player.state).collect()
}

#[test]
fn a_series_swaps_seats_and_tells_its_observers() {
    let (room, news) = open(&NIM, "perfect,first", |setup| setup.games = 2);
    drop(room.observe());
    assert_eq!((room.status().state, states(&room.status())), (Initialized, vec![PlayerState::Waiting; 2]));
    room.start();
    let heard =
        hear(&news, |news| matches!(news, News::State(Finished))).into_iter().map(|news| match news {
            News::Result { game, result, .. } => format!("{game}: {:?}", result.winners),
            other => format!("{other:?}"),
        });
    let expected =
        "State(Running), 0: [1], State(Over), State(Running), 1: [2], State(Over), State(Finished)";
    assert_eq!(heard.collect::<Vec<_>>().join(", "), expected);
    let status = room.status();
    assert_eq!(
        status.tallies,
        [Tally { wins: 2, ..Tally::default() }, Tally { losses: 2, ..Tally::default() }]
    );
    assert_eq!(states(&status), [PlayerState::Stopped; 2]);
}

#[test]
fn a_human_is_refused_plays_resigns_and_undoes() {
    let (room, news) = open(&NIM, "human,first", |setup| setup.games = 2);
    let refusal = |command| room.command(command).unwrap().unwrap_err();
    assert_eq!(refusal(take(1, 1)), "the game has not started");
    room.start();
    hear(&news, |news| matches!(news, News::Turn(1)));
    assert_eq!(states(&room.status()), [PlayerState::Thinking, PlayerState::Waiting]);
    let before = room.read(hash).unwrap();
    assert_mentions(&refusal(take(1, 5)), &["from 1 to 3"]);
    assert_mentions(&refusal(take(2, 1)), &["no human"]);
    room.command(take(1, 3)).unwrap().unwrap();
    hear(&news, |news| matches!(news, News::Turn(1)));
    room.resign(1).unwrap();
    assert_eq!((room.status().state, room.status().tallies[0].losses), (Over, 1));

    room.undo(1).unwrap();
    assert_eq!((room.status().state, room.status().tallies[0].losses), (Running, 0));
    assert_eq!(room.read(hash).unwrap(), before);
    assert!(room.undo(1).is_err());
    room.abort().unwrap();
    room.start();
    hear(&news, |news| matches!(news, News::Turn(2)));
    assert_eq!((room.status().game, room.status().tallies[0].draws), (1, 1));
}

#[test]
fn depth_and_nodes_show_while_an_engine_thinks_and_a_stop_ends_the_thought() {
    let (room, _) = open(&NIM, "searcher,first", |setup| {
        (setup.terms.nodes, setup.options.limits.time) = (Some(u64::MAX), None);
    });
    room.start();
    let early = poll(&room, |status| status.players[0].depth == 7);
    let later = poll(&room, |status| status.players[0].nodes > early.players[0].nodes);
    assert_eq!(states(&later), [PlayerState::Thinking, PlayerState::Waiting]);
    room.stop().unwrap();
    assert_eq!((room.status().state, room.status().tick, room.status().result), (Stopped, 0, None));

    room.restart(Series::single(players("searcher,first"), 0)).unwrap();
    room.start();
    poll(&room, |status| status.players[0].state == PlayerState::Thinking);
    drop(room);
}

#[test]
fn a_move_waits_for_its_tick_and_a_step_plays_it() {
    let (room, _) = open(&NIM, "first,first", |setup| setup.speed = Speed::Times(0.0001));
    room.start();
    assert_eq!(poll(&room, |status| status.players[0].state == PlayerState::HasMove).tick, 0);
    room.step().unwrap();
    room.step().unwrap();
    assert_eq!((room.status().state, room.status().tick), (Paused, 2));
    room.set_speed(Speed::Max);
    room.start();
    assert_eq!(poll(&room, |status| status.state == Finished).tick, 21);
    assert!(room.step().is_err());
}

#[test]
fn a_clock_runs_on_its_turn_stands_in_a_pause_and_gains_its_increment() {
    let (room, _) = open(&NIM, "human,human", |setup| setup.terms.clock = "1000+500".parse().ok());
    let base = Some(Duration::from_secs(1000));
    let times = || room.status().players.iter().map(|player| player.time_left).collect::<Vec<_>>();
    room.start();
    poll(&room, |status| status.players[0].time_left < base);
    room.pause();
    let paused = times();
    std::thread::sleep(Duration::from_millis(30));
    assert_eq!((times(), paused[1]), (paused, base));
    assert_eq!(room.command(take(1, 1)).unwrap(), Err("the clocks are stopped".into()));
    room.start();
    room.command(take(1, 1)).unwrap().unwrap();
    assert!(times()[0] > Some(Duration::from_secs(1400)));
}

#[test]
fn a_human_loses_on_time() {
    let (room, news) = open(&NIM, "human,first", |setup| setup.terms.clock = "0.03".parse().ok());
    room.start();
    let Some(News::Result { result, ending, .. }) =
        hear(&news, |news| matches!(news, News::Result { .. })).pop()
    else {
        unreachable!()
    };
    assert_eq!((ending.termination, &*result.reason), (Termination::TimeForfeit, "seat 1 loses on time"));
}

#[test]
fn a_failed_game_stops_and_can_be_rewound_edited_and_loaded() {
    let (room, news) = open(&RACE, "human,settler", |setup| setup.record = NonZeroU64::new(100));
    (0..6).for_each(|_| room.step().unwrap());
    let world = room.read(|game| game.sim().capture()).unwrap().unwrap();
    room.command(claim(1, 2)).unwrap().unwrap();
    let bomb = Command::new(1, "claim", [("plot", 3.0.into()), ("note", "boom".into())]);
    assert_mentions(&room.command(bomb).unwrap_err().to_string(), &["blew up"]);
    hear(&news, |news| matches!(news, News::Failed(_)));
    assert!(room.status().state == Stopped && room.status().problem.is_some());

    room.rewind(6).unwrap();
    assert_eq!((room.status().state, room.read(hash).unwrap()), (Paused, world.hash()));
    room.debug("require('tidemill').world:resource('Land').note = 5").unwrap();
    assert_eq!(room.read(|game| field(game, "Land", "note")).unwrap(), "5");
    assert!(room.restart(Series::single(players("nobody,human"), 0)).is_err());
    assert_eq!((room.status().state, room.status().tick), (Paused, 6));
    room.load(world.clone(), players("settler,settler")).unwrap();
    assert_eq!((room.status().state, room.read(hash).unwrap()), (Initialized, world.hash()));
}

#[test]
fn under_hot_reload_an_engines_error_holds_the_game_until_it_is_mended() {
    let nim = TempMod::new(&NIM);
    let room =
        Playroom::open(Setup { watch: true, ..Setup::new(nim.options(), players("first,crasher")) }).unwrap();
    let news = room.observe();
    room.start();
    hear(&news, |news| matches!(news, News::Files(Notice::Paused(_))));
    assert_mentions(&room.status().problem.unwrap().to_string(), &["out of ideas"]);
    nim.write("scripts/nim.lua", NIM[1].1.replace("{ think = think }", "{ think = engines.perfect }"));
    let status = poll(&room, |status| status.state == Finished);
    assert_eq!((status.result.unwrap().reason, status.problem), ("last stick".into(), None));
}

#[test]
fn going_back_sets_the_clocks_back() {
    let (room, _) = open(&NIM, "human,human", |setup| {
        (setup.terms.clock, setup.record) = ("1000+500".parse().ok(), NonZeroU64::new(1));
    });
    let times = || Vec::from_iter(room.status().players.iter().map(|player| player.time_left.unwrap()));
    room.start();
    [1, 2, 1].into_iter().for_each(|seat| room.command(take(seat, 1)).unwrap().unwrap());
    room.pause();
    room.undo(2).unwrap();
    assert!(
        times()[0] <= Duration::from_secs(1500) && times()[1] == Duration::from_secs(1000),
        "{:?}",
        times()
    );
    room.rewind(0).unwrap();
    assert_eq!(times(), [Duration::from_secs(1000); 2]);
}

#[test]
fn a_rewind_that_edited_rules_cannot_play_loses_nothing() {
    let nim = TempMod::new(&NIM);
    let setup = Setup {
        watch: true,
        record: NonZeroU64::new(1),
        ..Setup::new(nim.options(), players("human,human"))
    };
    let room = Playroom::open(setup).unwrap();
    let news = room.observe();
    room.start();
    [(1, 1), (2, 3), (1, 1)]
        .into_iter()
        .for_each(|(seat, count)| room.command(take(seat, count)).unwrap().unwrap());
    nim.write("scripts/nim.lua", NIM[1].1.replace("args.count <= pile().sticks", "args.count < 3"));
    hear(&news, |news| matches!(news, News::Files(Notice::Reloaded { .. })));
    let state = || room.read(|game| (hash(game), game.replay().cloned(), game.can_undo(1))).unwrap();
    let before = state();
    assert_mentions(&room.rewind(2).unwrap_err().to_string(), &["`take count=3` is refused"]);
    assert_eq!(state(), before);
    room.rewind(1).unwrap();
}
