//! Chess against published move counts, and against the crate cozy-chess.

use std::collections::{BTreeMap, BTreeSet};

use cozy_chess::util::{display_san_move, display_uci_move};
use cozy_chess::{BitBoard, Board, GameStatus, Move, Piece};
use serde::Deserialize;
use tidemill::play::{Game, GameResult, Terms};
use tidemill::{Options, Sim};

use super::{load, score_against_random, send};
use crate::support::{corpus, eval};

const STARTS: [&str; 4] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    // Castling, en passant and promotion are rare in random games from the usual start.
    "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R b KQkq - 0 1",
    "4k3/1p1p1p1p/8/P1P1P3/5p1p/8/2P1P1P1/4K3 w - - 0 1",
    // So is repetition, unless there is little else to do.
    "k7/8/p1p1p1p1/P1P1P1P1/8/8/8/7K w - - 0 1",
];

fn legal_moves(board: &Board) -> BTreeMap<String, Move> {
    let mut moves = BTreeMap::new();
    board.generate_moves(|of_piece| {
        moves.extend(of_piece.into_iter().map(|mv| (display_uci_move(board, mv).to_string(), mv)));
        false
    });
    moves
}

/// cozy-chess leaves this rule to its users.
fn lacks_material(board: &Board) -> bool {
    let (men, bishops) = (board.occupied() ^ board.pieces(Piece::King), board.pieces(Piece::Bishop));
    let on_one_shade = men.is_subset(BitBoard::DARK_SQUARES) || men.is_subset(BitBoard::LIGHT_SQUARES);
    (men == bishops && on_one_shade) || (men.len() == 1 && men == board.pieces(Piece::Knight))
}

fn expected_result(board: &Board, earlier: &[Board]) -> Option<GameResult> {
    let reason = match board.status() {
        _ if lacks_material(board) => "insufficient material",
        GameStatus::Won => {
            let loser = board.side_to_move() as u32;
            let scores = vec![f64::from(loser), f64::from(1 - loser)];
            return Some(GameResult { winners: vec![2 - loser], scores, reason: "checkmate".into() });
        }
        GameStatus::Drawn if legal_moves(board).is_empty() => "stalemate",
        GameStatus::Drawn => "fifty moves",
        _ if earlier.iter().filter(|other| other.same_position(board)).count() >= 2 => "threefold repetition",
        GameStatus::Ongoing => return None,
    };
    Some(GameResult { winners: Vec::new(), scores: vec![0.5, 0.5], reason: reason.into() })
}

/// Plays a random game on both boards, and returns why it ended.
fn compare_game(game: &mut Game, start: &str, seed: u64) -> String {
    let (mut board, mut random) = (start.parse::<Board>().unwrap(), fastrand::Rng::with_seed(seed));
    let (mut earlier, mut sans) = (Vec::new(), Vec::new());
    game.start(seed, &[]).unwrap();
    while !game.is_over() {
        let (legal, seat) = (legal_moves(&board), board.side_to_move() as u32 + 1);
        let listed = game.sim().moves(seat).unwrap();
        let mut listed: Vec<_> = listed.iter().map(|mv| mv.args.field("uci").as_text().unwrap()).collect();
        listed.sort_unstable();
        assert_eq!(listed, legal.keys().collect::<Vec<_>>(), "in {board}");

        let from = random.choice(board.colors(board.side_to_move())).unwrap();
        let guess = format!("{from}{}{}", random.char('a'..='h'), random.char('1'..='8'));
        if !legal.contains_key(&guess) {
            assert!(send(game, "move", [("uci", guess.as_str().into())]).is_some(), "{guess} in {board}");
        }

        let (uci, &mv) = random.choice(&legal).unwrap();
        let san = display_san_move(&board, mv).to_string();
        let typed = game.parse(seat, &san).unwrap().unwrap();
        assert_eq!(typed.args.field("uci").as_text(), Some(uci.as_str()), "{san} in {board}");
        assert_eq!(game.play(&[typed]).unwrap(), [], "{uci} in {board}");
        sans.push(san);
        earlier.push(board.clone());
        board.play(mv);
        assert_eq!(game.result().unwrap(), expected_result(&board, &earlier), "in {board}");
    }
    let transcript = game.transcript().unwrap().unwrap();
    let moves = transcript.split_once("\n\n").unwrap().1.split_once('{').unwrap().0;
    assert_eq!(moves.split_whitespace().filter(|word| !word.ends_with('.')).collect::<Vec<_>>(), sans);
    game.result().unwrap().unwrap().reason
}

#[test]
fn random_games_agree_with_cozy_chess_on_moves_notation_and_endings() {
    let mut endings = BTreeSet::new();
    for start in STARTS {
        let mut game = load("chess", &[("fen", start)], Terms::default());
        endings.extend((0..25).map(|seed| compare_game(&mut game, start, seed)));
    }
    assert_eq!(endings.len(), 5, "some kind of ending never came up: {endings:?}");
}

/// A twentieth of the usual budget keeps the test quick.
#[test]
fn search_beats_random() {
    let score = score_against_random("chess", "search", Terms { nodes: Some(500), ..Terms::default() });
    assert!(score >= 95.0, "{score}%");
}

#[test]
#[ignore = "needs TIDEMILL_CORPUS"]
fn every_perft_count_matches() {
    #[derive(Deserialize)]
    struct Counts {
        positions: Vec<Position>,
    }
    #[derive(Deserialize)]
    struct Position {
        fen: String,
        nodes: Vec<u64>,
    }

    let counts: Counts = serde_yaml::from_slice(&std::fs::read(corpus("chess/perft.yaml")).unwrap()).unwrap();
    assert_eq!(counts.positions.len(), 7);
    std::thread::scope(|scope| {
        for Position { fen, nodes } in &counts.positions {
            scope.spawn(move || {
                let mut options = Options::new("chess");
                options.limits.time = None;
                let mut sim = Sim::new(&options).unwrap();
                for (depth, count) in (1..).zip(nodes) {
                    let found =
                        eval(&mut sim, &format!("return require('chess.rules').perft('{fen}', {depth})"));
                    assert_eq!(found, count.to_string(), "{fen} at depth {depth}");
                }
            });
        }
    });
}
