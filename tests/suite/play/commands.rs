//! Commands: where in a tick they act, refusals, undo, and the endings that players ask for.

use tidemill::play::{Command, Standing, Step, Termination};

use super::{NIM, RACE, claim, field, hash, start, take};
use crate::support::{PRELUDE, assert_mentions};

#[test]
fn a_command_acts_after_the_counter_and_before_timers_and_systems() {
    let mut game = start(&RACE, "");
    game.step().unwrap();
    assert_eq!(game.play(&[claim(1, 1)]).unwrap(), []);
    assert_eq!(field(&game, "Land", "log"), r#"["command2", "event2", "timer2", "system2"]"#);
}

#[test]
fn a_refused_command_gives_its_reason_and_changes_nothing() {
    let mut game = start(&NIM, "human,human");
    let before = hash(&game);
    for (command, reason) in [
        (take(2, 1), "it is the turn of seat 1"),
        (take(3, 1), "there is no seat 3"),
        (take(0, 1), "there is no seat 0"),
        (take(1, 4), "from 1 to 3"),
        (Command::new(1, "take", []), "count"),
        (Command::new(1, "tale", []), "did you mean `take`"),
    ] {
        assert_mentions(&game.play(&[command]).unwrap()[0].reason, &[reason]);
        assert_eq!((hash(&game), game.step().unwrap()), (before, Step::Waiting(1)));
    }
    assert!(!game.can_undo(1));
}

#[test]
fn of_several_commands_in_a_tick_only_the_refused_one_is_left_out() {
    let mut game = start(&RACE, "");
    let refusals = game.play(&[claim(1, 1), claim(2, 1), claim(2, 2)]).unwrap();
    assert_eq!(refusals.iter().map(|refusal| refusal.index).collect::<Vec<_>>(), [1]);
    assert_eq!((game.sim().tick(), field(&game, "Land", "owners")), (1, "[1, 2]".into()));
}

#[test]
fn undo_takes_back_the_engines_answer_and_its_memory() {
    let mut game = start(&NIM, "human,counter");
    let mut worlds = Vec::new();
    for _ in 0..2 {
        worlds.push(game.sim().capture().unwrap());
        game.play(&[take(1, 1)]).unwrap();
        assert_eq!(game.play_out(None).unwrap(), Step::Waiting(1));
    }
    game.resign(1).unwrap();
    assert_eq!(game.engine_move().unwrap(), None);
    while let Some(world) = worlds.pop() {
        game.undo(1).unwrap();
        assert_eq!(game.sim().capture().unwrap(), world);
        assert_eq!(
            (game.standing(), game.ending().termination),
            (Standing::Turn(1), Termination::Unterminated)
        );
    }
    assert_mentions(&game.undo(1).unwrap_err().to_string(), &["no move to take back"]);
}

#[test]
fn all_other_seats_win_by_a_resignation() {
    let mut game = start(&NIM, "human,human,first");
    assert!(game.resign(4).is_err());
    game.resign(2).unwrap();
    let result = serde_json::to_string(&game.result().unwrap()).unwrap();
    assert_eq!(result, r#"{"winners":[1,3],"scores":[1,0,1],"reason":"seat 2 resigns"}"#);
    assert_eq!(game.transcript().unwrap().unwrap(), "human v human v first:  (resignation)");
    assert!(game.resign(1).is_err() && game.abort().is_err());
}

#[test]
fn an_aborted_game_may_still_be_scored() {
    let (mut scored, mut unscored) = (start(&RACE, ""), start(&NIM, ""));
    scored.play(&[claim(2, 1)]).unwrap();
    for (game, winners, reason) in [(&mut scored, vec![2], "first claim"), (&mut unscored, vec![], "aborted")]
    {
        game.abort().unwrap();
        let result = game.result().unwrap().unwrap();
        assert_eq!((result.winners, &*result.reason), (winners, reason));
        assert_eq!(game.ending().termination, Termination::Abandoned);
    }
}

#[test]
fn a_command_reads_back_as_it_is_shown() {
    let game = start(&RACE, "");
    for note in ["word", "two words", "12", "true", "", "a=\"b\"\n", "7up"] {
        let command = Command::new(1, "claim", [("note", note.into()), ("plot", (-2.5).into())]);
        assert_eq!(game.parse(1, &command.to_string()).unwrap(), Ok(command));
    }
    assert_eq!(game.parse(1, "claim 3").unwrap(), Err("write it as: claim note=... plot=...".into()));
    for line in ["claim plot=1 plot=2", r#"claim note={"plot":1,"plot":2}"#] {
        assert_mentions(&game.parse(1, line).unwrap().unwrap_err(), &["`plot` is given twice"]);
    }
}

#[test]
fn a_script_that_adds_a_seat_gets_an_error() {
    let script = format!(
        "{PRELUDE}tm.game {{ turn = function() return world:seats() end }}
        tm.system('grow', {{ pre = function() world:resource('tm.Game').seats = 9 end }})"
    );
    assert!(start(&[("scripts/a.lua", &script)], "").step().is_err());
}

#[test]
fn a_timer_that_a_command_books_without_delay_fires_at_the_ticks_end() {
    let script =
        format!("{PRELUDE}tm.command('ring', {{ apply = function() world:after(0, nil, 'bell') end }})");
    let mut game = start(&[RACE[0], ("scripts/ring.lua", &script)], "");
    game.step().unwrap();
    assert_eq!(game.play(&[Command::new(1, "ring", [])]).unwrap(), []);
    assert_eq!(field(&game, "Land", "log"), r#"["timer2", "system2", "timer2"]"#);
}
