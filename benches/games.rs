//! The bundled games on one core: perft in nodes a second, and random games a second.

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use tidemill::play::{Game, Player, Terms};
use tidemill::{Options, Sim};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A name, a position, a depth and the leaves there.
const PERFTS: [(&str, &str, u32, u64); 2] = [
    ("start", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 4, 197_281),
    ("kiwipete", "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 3, 97_862),
];

fn perft(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("perft");
    group.sampling_mode(SamplingMode::Flat);
    for (name, fen, depth, leaves) in PERFTS {
        let mut sim = Sim::new(&Options::new("chess")).unwrap();
        let code = format!("return require('chess.rules').perft('{fen}', {depth})");
        group.throughput(Throughput::Elements(leaves));
        group.bench_function(name, |b| {
            b.iter(|| assert_eq!(sim.eval(&code).unwrap().as_number(), Some(leaves as f64)))
        });
    }
}

fn random_games(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("random games");
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(1));
    let players = [Player::new("random"), Player::new("random")];
    for name in ["chess", "tiles"] {
        let mut game = Game::new(Sim::load(&Options::new(name)).unwrap(), Terms::default()).unwrap();
        let mut seeds = 0..;
        group.bench_function(name, |b| {
            b.iter(|| {
                game.start(seeds.next().unwrap(), &players).unwrap();
                game.play_out(None).unwrap();
                game.result().unwrap().expect("the game is played to its end")
            })
        });
    }
}

criterion_group!(benches, perft, random_games);
criterion_main!(benches);
