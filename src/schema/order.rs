//! Puts things after those that they wait for, and names the cycles that prevent it.

use std::collections::BTreeSet;

const MOST_NAMED_IN_CYCLE: usize = 10;

/// Orders `0..count` so that each edge's first item precedes its second. Items keep their own order, but for
/// those pulled forward to precede an earlier one.
///
/// An edge that closes a cycle is passed over. With the order come cycles that share no item, in which each item
/// waits for the next. There are none only if the order holds for every edge.
pub fn stable_order(
    count: usize,
    edges: impl IntoIterator<Item = (usize, usize)>,
) -> (Vec<usize>, Vec<Vec<usize>>) {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        New,
        OnPath(usize),
        Placed,
    }
    let mut waits_for = vec![BTreeSet::new(); count];
    for (first, second) in edges {
        waits_for[second].insert(first);
    }
    let (mut order, mut cycles) = (Vec::with_capacity(count), Vec::new());
    let mut visits = vec![Visit::New; count];
    for start in 0..count {
        let mut path = if visits[start] == Visit::New { vec![start] } else { Vec::new() };
        // The path's items from this depth on are in no cycle that was found.
        let mut unblamed = 0;
        while let Some(&item) = path.last() {
            visits[item] = Visit::OnPath(path.len() - 1);
            match waits_for[item].pop_first().map(|first| (first, visits[first])) {
                Some((first, Visit::New)) => path.push(first),
                Some((_, Visit::OnPath(depth))) if depth >= unblamed => {
                    cycles.push(path[depth..].to_vec());
                    unblamed = path.len();
                }
                Some(_) => {}
                None => {
                    visits[item] = Visit::Placed;
                    order.extend(path.pop());
                    unblamed = unblamed.min(path.len());
                }
            }
        }
    }
    (order, cycles)
}

/// As in `a -> b -> a`, without the middle of a long one.
pub fn cycle_text(members: impl IntoIterator<Item = impl ToString>) -> String {
    let mut members = members.into_iter();
    let mut names: Vec<_> = members.by_ref().take(MOST_NAMED_IN_CYCLE).map(|name| name.to_string()).collect();
    names.extend(members.next().map(|_| "...".into()));
    names.extend(names.first().cloned());
    names.join(" -> ")
}
