//! A k-d tree of moving points. It splits at medians, so neither scale nor clustering matters to it.
//!
//! Answers rest on the extents alone. The splits only keep them quick, and a branch whose splits have gone bad
//! is built anew.

use super::extent::{Extent, NO_ID, Point, Rank};

const ROOT: usize = 0;
const BUILT_LEAF: usize = 16;
const FULL_LEAF: usize = 2 * BUILT_LEAF;

/// The lowest and the highest coordinates that the splits above a node send to it.
type Cell = [[f64; 2]; 2];
const EVERYWHERE: Cell = [[f64::NEG_INFINITY; 2], [f64::INFINITY; 2]];

struct Node {
    extent: Extent,
    shape: Shape,
    cell: Cell,
    parent: u32,
    len: u32,
    /// Not zero when `extent` and `len` are out of date.
    unsettled: u32,
    /// How many changes it has seen since it was built.
    wear: u32,
}

enum Shape {
    Leaf(Vec<Point>),
    Fork { axis: usize, median: Point, children: [usize; 2] },
}

#[derive(Clone, Copy)]
struct Place {
    leaf: u32,
    position: u32,
}

pub struct Tree {
    nodes: Vec<Node>,
    free: Vec<usize>,
    /// By slot.
    places: Vec<Option<Place>>,
}

/// Ids divide the points that share a coordinate.
#[inline]
fn order(a: &Point, b: &Point, axis: usize) -> std::cmp::Ordering {
    a.at[axis].total_cmp(&b.at[axis]).then(a.id.cmp(&b.id))
}

impl Node {
    fn empty(parent: usize, cell: Cell) -> Self {
        let shape = Shape::Leaf(Vec::new());
        Self { extent: Extent::EMPTY, shape, cell, parent: parent as u32, len: 0, unsettled: 0, wear: 0 }
    }
}

impl Tree {
    pub fn new() -> Self {
        Self { nodes: vec![Node::empty(ROOT, EVERYWHERE)], free: Vec::new(), places: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        self.nodes.len() * (size_of::<Node>() + BUILT_LEAF * size_of::<Point>())
            + size_of_val(&self.places[..])
    }

    #[inline]
    fn place(&self, slot: u32) -> Option<Place> {
        *self.places.get(slot as usize)?
    }

    #[inline]
    pub fn holds(&self, slot: u32) -> bool {
        self.place(slot).is_some()
    }

    /// Adds the point, or moves the one of the same slot. Searches must wait for [`Tree::settle`].
    #[inline]
    pub fn put(&mut self, point: Point) {
        if let Some(Place { leaf, position }) = self.place(point.id.slot())
            && let Node { shape: Shape::Leaf(points), cell: [low, high], .. } = &mut self.nodes[leaf as usize]
            && (0..2).all(|axis| low[axis] <= point.at[axis] && point.at[axis] <= high[axis])
        {
            points[position as usize] = point;
            return self.unsettle(leaf as usize);
        }
        self.remove(point.id.slot());
        let mut at = ROOT;
        loop {
            match &mut self.nodes[at].shape {
                Shape::Fork { axis, median, children } => {
                    at = children[usize::from(order(&point, median, *axis).is_ge())];
                }
                Shape::Leaf(points) => {
                    let slot = point.id.slot() as usize;
                    self.places.resize(self.places.len().max(slot + 1), None);
                    self.places[slot] = Some(Place { leaf: at as u32, position: points.len() as u32 });
                    points.push(point);
                    return self.unsettle(at);
                }
            }
        }
    }

    pub fn remove(&mut self, slot: u32) {
        if let Some(place) = self.places.get_mut(slot as usize).and_then(Option::take)
            && let Shape::Leaf(points) = &mut self.nodes[place.leaf as usize].shape
        {
            points.swap_remove(place.position as usize);
            if let Some(moved) = points.get(place.position as usize) {
                self.places[moved.id.slot() as usize] = Some(place);
            }
            self.unsettle(place.leaf as usize);
        }
    }

    #[inline]
    fn unsettle(&mut self, mut at: usize) {
        self.nodes[at].unsettled += 1;
        while self.nodes[at].unsettled == 1 && at != ROOT {
            at = self.nodes[at].parent as usize;
            self.nodes[at].unsettled += 1;
        }
    }

    /// Takes in all changes at once, at a cost that follows their number.
    pub fn settle(&mut self) {
        self.measure(ROOT);
        self.mend(ROOT);
    }

    /// Returns how many changes lie below.
    fn measure(&mut self, at: usize) -> u32 {
        let node = &self.nodes[at];
        let (extent, len, changes) = match node.shape {
            _ if node.unsettled == 0 => return 0,
            Shape::Leaf(ref points) => (Extent::around(points), points.len() as u32, node.unsettled),
            Shape::Fork { children, .. } => {
                let changes = self.measure(children[0]) + self.measure(children[1]);
                let [left, right] = children.map(|child| &self.nodes[child]);
                (left.extent.joined(right.extent), left.len + right.len, changes)
            }
        };
        let node = &mut self.nodes[at];
        (node.extent, node.len, node.wear) = (extent, len, node.wear.saturating_add(changes));
        changes
    }

    fn mend(&mut self, at: usize) {
        if std::mem::take(&mut self.nodes[at].unsettled) == 0 {
            return;
        }
        if self.has_gone_bad(&self.nodes[at]) {
            let mut points = Vec::with_capacity(self.nodes[at].len as usize);
            self.dismantle(at, &mut points);
            self.build(at, &mut points);
        } else if let Shape::Fork { children, .. } = self.nodes[at].shape {
            children.into_iter().for_each(|child| self.mend(child));
        }
    }

    /// Each reason takes changes in proportion to the node's size, which pay for building it anew.
    fn has_gone_bad(&self, node: &Node) -> bool {
        let Shape::Fork { axis, children, .. } = node.shape else { return node.len as usize > FULL_LEAF };
        let is_lopsided = children.iter().any(|&child| self.nodes[child].len < node.len / 5);
        let is_split_lengthwise = node.extent.width(1 - axis) > 4.0 * node.extent.width(axis);
        node.len as usize <= BUILT_LEAF / 2
            || is_lopsided
            || (is_split_lengthwise && node.wear >= node.len / 2)
    }

    fn dismantle(&mut self, at: usize, all: &mut Vec<Point>) {
        match std::mem::replace(&mut self.nodes[at].shape, Shape::Leaf(Vec::new())) {
            Shape::Leaf(points) => all.extend(points),
            Shape::Fork { children, .. } => {
                children.into_iter().for_each(|child| self.dismantle(child, all));
                self.free.extend(children);
            }
        }
    }

    fn build(&mut self, at: usize, points: &mut [Point]) {
        let (extent, len) = (Extent::around(points), points.len());
        let shape = if len <= BUILT_LEAF {
            for (point, position) in points.iter().zip(0..) {
                self.places[point.id.slot() as usize] = Some(Place { leaf: at as u32, position });
            }
            Shape::Leaf(points.to_vec())
        } else {
            let axis = usize::from(extent.width(1) > extent.width(0));
            let median = *points.select_nth_unstable_by(len / 2, |a, b| order(a, b, axis)).1;
            let (left, right) = points.split_at_mut(len / 2);
            let children = [(left, 1), (right, 0)].map(|(half, cut_side)| {
                let mut cell = self.nodes[at].cell;
                cell[cut_side][axis] = median.at[axis];
                let child = self.add(Node::empty(at, cell));
                self.build(child, half);
                child
            });
            Shape::Fork { axis, median, children }
        };
        let node = &mut self.nodes[at];
        (node.extent, node.shape, node.len, node.wear) = (extent, shape, len as u32, 0);
    }

    fn add(&mut self, node: Node) -> usize {
        let Some(at) = self.free.pop() else {
            self.nodes.push(node);
            return self.nodes.len() - 1;
        };
        self.nodes[at] = node;
        at
    }

    pub fn nearest(&self, from: [f64; 2], radius: f64) -> Option<Rank> {
        let mut best = Rank::limit(radius);
        self.improve(ROOT, from, &mut best);
        (best.id != NO_ID).then_some(best)
    }

    fn improve(&self, at: usize, from: [f64; 2], best: &mut Rank) {
        match &self.nodes[at].shape {
            Shape::Leaf(points) => *best = points.iter().map(|point| point.rank(from)).fold(*best, Rank::min),
            Shape::Fork { children, .. } => {
                let [a, b] = children.map(|child| (self.nodes[child].extent.best_rank(from), child));
                for (hope, child) in if a.0 <= b.0 { [a, b] } else { [b, a] } {
                    if hope < *best {
                        self.improve(child, from, best);
                    }
                }
            }
        }
    }

    /// Replaces the contents of `found`, nearest first.
    pub fn within(&self, from: [f64; 2], radius: f64, found: &mut Vec<Rank>) {
        found.clear();
        self.gather(ROOT, from, Rank::limit(radius), found);
        found.sort_unstable();
    }

    fn gather(&self, at: usize, from: [f64; 2], limit: Rank, found: &mut Vec<Rank>) {
        let node = &self.nodes[at];
        match &node.shape {
            _ if node.extent.best_rank(from) >= limit => {}
            Shape::Leaf(points) => {
                found.extend(points.iter().map(|point| point.rank(from)).filter(|rank| *rank < limit));
            }
            Shape::Fork { children, .. } => {
                children.iter().for_each(|&child| self.gather(child, from, limit, found));
            }
        }
    }
}
