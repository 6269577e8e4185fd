//! Loads the mods once before any game, to refuse a plan that cannot work and to see what there is to cover.

use crate::Sim;
use crate::content::Diagnostics;
use crate::play::Game;
use crate::smoke::coverage::{Inventory, Lines};
use crate::smoke::{Plan, Schedule};

pub fn survey(plan: &Plan) -> Result<(Schedule, Inventory), Diagnostics> {
    let load = |variant| Game::new(Sim::load(&plan.options(variant))?, plan.terms());
    let (first, mut inventory) = (load(0)?, Inventory::default());
    let schedule = Schedule::new(plan, first.sim().mods(), first.rules())?;
    for game in std::iter::once(Ok(first)).chain((1..plan.variants()).map(load)) {
        let game = game?;
        game.check_players(&schedule.lineup(0))?;
        let sim = game.sim();
        sim.scenario()?;
        inventory.parts.extend(sim.begin_coverage()?);
        if plan.line_coverage {
            inventory.lines.absorb(take_lines(sim)?);
            for (file, lines) in sim.lines_with_code()? {
                inventory.lines.add(&file, lines.into_iter().map(|line| (line, 0)));
            }
            let scripts = sim.mods().mods.iter().flat_map(|content| &content.scripts);
            inventory
                .paths
                .extend(scripts.map(|script| (script.file.name.clone(), script.file.path.clone())));
        }
    }
    Ok((schedule, inventory))
}

pub fn take_lines(sim: &Sim) -> Result<Lines, Diagnostics> {
    let mut lines = Lines::default();
    for (file, ran) in sim.take_lines()? {
        lines.add(&file, ran.into_iter().map(|line| (line, 1)));
    }
    Ok(lines)
}
