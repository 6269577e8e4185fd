//! The order in which systems run.

use crate::schema::stable_order;

/// Orders `0..count`. Each pair is a system and the one that it names under `before` or `after`; the system that
/// says so is the one that moves. The error is a cycle, each system waiting for the next.
pub fn schedule(
    count: usize,
    before: &[(usize, usize)],
    after: &[(usize, usize)],
) -> Result<Vec<usize>, Vec<usize>> {
    let edges = || before.iter().copied().chain(after.iter().map(|&(late, early)| (early, late)));
    let (valid, cycles) = stable_order(count, edges());
    if let Some(cycle) = cycles.into_iter().next() {
        return Err(cycle);
    }
    let mut ranks: Vec<usize> = (0..count).collect();
    for &system in &valid {
        let named = after.iter().filter(|(late, _)| *late == system);
        ranks[system] = named.fold(system, |rank, &(_, early)| rank.max(ranks[early]));
    }
    let mut wanted: Vec<usize> = (0..count).collect();
    wanted.sort_by_key(|&system| (ranks[system], ranks[system] != system));
    let mut positions = vec![0; count];
    wanted.iter().enumerate().for_each(|(position, &system)| positions[system] = position);
    let (order, _) =
        stable_order(count, edges().map(|(first, second)| (positions[first], positions[second])));
    Ok(order.into_iter().map(|position| wanted[position]).collect())
}
