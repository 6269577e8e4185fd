//! The workloads in plain Rust on legion, through its ordinary API.

use legion::{Entity, EntityStore, IntoQuery, World};

use crate::runner::Runner;

#[derive(Clone, Copy, Default)]
pub struct Position(pub [f64; 2]);
#[derive(Clone, Copy, Default)]
pub struct Velocity(pub [f64; 2]);
struct Health(f64);
struct Attacker(Entity, f64);
struct Burning(#[expect(dead_code, reason = "only its size matters")] f64);

enum Stage {
    Waiting,
    Working,
    Done,
}

struct Mill {
    stage: Stage,
    progress: f64,
    time: f64,
}

struct Store {
    input: f64,
    output: f64,
    cap: f64,
}

struct Tag<const N: usize>;

struct Native {
    world: World,
    tick: Box<dyn FnMut(&mut World)>,
    checksum: fn(&World) -> f64,
}

impl Runner for Native {
    fn tick(&mut self) {
        (self.tick)(&mut self.world);
    }

    fn checksum(&mut self) -> f64 {
        (self.checksum)(&self.world)
    }
}

fn native(world: World, tick: impl FnMut(&mut World) + 'static, checksum: fn(&World) -> f64) -> Native {
    Native { world, tick: Box::new(tick), checksum }
}

/// Gives a random half of the entities a tag, in a random order.
fn scatter<const N: usize>(world: &mut World) {
    let mut all: Vec<Entity> = Entity::query().iter(world).copied().collect();
    fastrand::Rng::with_seed(N as u64).shuffle(&mut all);
    all[..all.len() / 2].iter().for_each(|&entity| world.entry(entity).unwrap().add_component(Tag::<N>));
}

/// The generator that the mods' setups use.
fn dice() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(1), |last| Some(last * 48271 % 2_147_483_647)).skip(1)
}

pub fn movers(count: usize) -> World {
    let mut world = World::default();
    world.extend((1..=count).map(|n| (Position::default(), Velocity([(n % 7) as f64, (n % 5) as f64]))));
    world
}

pub fn position_sum(world: &World) -> f64 {
    <&Position>::query().iter(world).map(|position| position.0[0] + position.0[1]).sum()
}

pub fn runner(workload: &str, count: usize, scrambled: bool) -> Box<dyn Runner> {
    let mut native = match workload {
        "move" => moving(count),
        "produce" => producing(count),
        "attack" => attacking(count),
        "churn" => churning(count),
        _ => toggling(count),
    };
    if scrambled {
        [scatter::<0>, scatter::<1>, scatter::<2>, scatter::<3>, scatter::<4>]
            .iter()
            .for_each(|tag| tag(&mut native.world));
    }
    Box::new(native)
}

fn moving(count: usize) -> Native {
    let mut query = <(&mut Position, &Velocity)>::query();
    let tick = move |world: &mut World| {
        query.for_each_mut(world, |(position, velocity)| {
            position.0[0] += velocity.0[0] * 0.5;
            position.0[1] += velocity.0[1] * 0.5;
        });
    };
    native(movers(count), tick, position_sum)
}

fn produce(mill: &mut Mill, store: &mut Store) {
    match mill.stage {
        Stage::Working => {
            mill.progress += 1.0;
            if mill.progress >= mill.time {
                mill.stage = Stage::Done;
            }
        }
        Stage::Waiting if store.input > 0.0 => {
            store.input -= 1.0;
            (mill.progress, mill.stage) = (0.0, Stage::Working);
        }
        Stage::Waiting => store.input = 4.0,
        Stage::Done if store.output < store.cap => {
            store.output += 1.0;
            mill.stage = Stage::Waiting;
        }
        Stage::Done => store.output = 0.0,
    }
}

fn producing(count: usize) -> Native {
    let mut world = World::default();
    world.extend(dice().take(count).map(|roll| {
        let mill = Mill { stage: Stage::Waiting, progress: 0.0, time: (2 + roll % 14) as f64 };
        (mill, Store { input: 0.0, output: 0.0, cap: (2 + roll / 14 % 8) as f64 })
    }));
    let mut query = <(&mut Mill, &mut Store)>::query();
    let tick = move |world: &mut World| query.for_each_mut(world, |(mill, store)| produce(mill, store));
    native(world, tick, |world| {
        <(&Mill, &Store)>::query()
            .iter(world)
            .map(|(mill, store)| mill.progress + store.input + store.output)
            .sum()
    })
}

fn attacking(count: usize) -> Native {
    let mut world = World::default();
    let all = world.extend((0..count).map(|_| (Health(100.0),))).to_vec();
    for ((&entity, roll), n) in all.iter().zip(dice()).zip(1..) {
        world
            .entry(entity)
            .unwrap()
            .add_component(Attacker(all[roll as usize % count], f64::from(1 + n % 9)));
    }
    let mut query = <&Attacker>::query();
    let tick = move |world: &mut World| {
        let (attackers, mut others) = world.split::<&Attacker>();
        query.for_each(&attackers, |&Attacker(target, damage)| {
            if let Ok(Health(points)) = others.entry_mut(target).unwrap().into_component_mut() {
                *points = if *points > damage { *points - damage } else { 100.0 };
            }
        });
    };
    native(world, tick, |world| <&Health>::query().iter(world).map(|health| health.0).sum())
}

/// Reuses its ids, because with fresh ones legion leaks and slows down without end.
fn churning(count: usize) -> Native {
    let ids: Vec<Entity> = legion::world::Allocate::new().take(count).collect();
    let tick = move |world: &mut World| {
        if world.is_empty() {
            ids.iter().for_each(|&id| world.push_with_id(id, (Position::default(), Velocity([1.0; 2]))));
        } else {
            ids.iter().for_each(|&id| _ = world.remove(id));
        }
    };
    native(World::default(), tick, |world| world.len() as f64)
}

fn toggling(count: usize) -> Native {
    let world = movers(count);
    let all: Vec<Entity> = Entity::query().iter(&world).copied().collect();
    let mut is_burning = false;
    let tick = move |world: &mut World| {
        is_burning = !is_burning;
        for &entity in &all {
            let mut entry = world.entry(entity).unwrap();
            if is_burning { entry.add_component(Burning(1.0)) } else { entry.remove_component::<Burning>() }
        }
    };
    native(world, tick, |world| <&Burning>::query().iter(world).count() as f64)
}
