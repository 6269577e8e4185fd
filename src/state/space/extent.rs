//! Points, the boxes around them, and the one measure of distance.

use crate::schema::EntityId;

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub at: [f64; 2],
    pub id: EntityId,
}

/// Orders entities as answers do: nearest first, ties by id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// The bits of numbers that are not negative order as the numbers do.
    distance_bits: u64,
    pub id: EntityId,
}

pub const NO_ID: EntityId = EntityId(u64::MAX);

impl Rank {
    /// Comes after every entity within `radius`, and before all others.
    pub fn limit(radius: f64) -> Self {
        Self { distance_bits: radius.abs().to_bits(), id: NO_ID }
    }

    pub fn distance(self) -> f64 {
        f64::from_bits(self.distance_bits)
    }

    /// Equal infinities leave a gap of NaN, which counts as none.
    #[inline]
    fn across(gaps: [f64; 2], id: EntityId) -> Self {
        let [dx, dy] = gaps.map(|gap| if gap > 0.0 { gap } else { 0.0 });
        Self { distance_bits: length(dx, dy).to_bits(), id }
    }
}

/// Scales by a power of two, which is exact, where the squares would overflow or vanish. Unlike `hypot` it never
/// shrinks as an argument grows, which searches rely on.
#[inline]
fn length(dx: f64, dy: f64) -> f64 {
    const SCALE: f64 = f64::from_bits((1023 + 600) << 52);
    let square = dx * dx + dy * dy;
    if (1e-270..f64::INFINITY).contains(&square) {
        return square.sqrt();
    }
    let (scale, inverse) = if square < 1.0 { (SCALE, 1.0 / SCALE) } else { (1.0 / SCALE, SCALE) };
    let (dx, dy) = (dx * scale, dy * scale);
    (dx * dx + dy * dy).sqrt() * inverse
}

impl Point {
    #[inline]
    pub fn rank(&self, from: [f64; 2]) -> Rank {
        Rank::across([0, 1].map(|axis| (self.at[axis] - from[axis]).abs()), self.id)
    }
}

/// The smallest box around some points, and their lowest id.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    low: [f64; 2],
    high: [f64; 2],
    lowest_id: EntityId,
}

impl Extent {
    pub const EMPTY: Self = Self { low: [f64::INFINITY; 2], high: [f64::NEG_INFINITY; 2], lowest_id: NO_ID };

    pub fn around(points: &[Point]) -> Self {
        let extents = points.iter().map(|point| Self { low: point.at, high: point.at, lowest_id: point.id });
        extents.fold(Self::EMPTY, Self::joined)
    }

    #[inline]
    pub fn joined(mut self, other: Self) -> Self {
        for axis in 0..2 {
            self.low[axis] = if other.low[axis] < self.low[axis] { other.low[axis] } else { self.low[axis] };
            self.high[axis] =
                if other.high[axis] > self.high[axis] { other.high[axis] } else { self.high[axis] };
        }
        Self { lowest_id: self.lowest_id.min(other.lowest_id), ..self }
    }

    pub fn width(&self, axis: usize) -> f64 {
        (self.high[axis] - self.low[axis]).max(0.0)
    }

    /// No point inside ranks before this.
    #[inline]
    pub fn best_rank(&self, from: [f64; 2]) -> Rank {
        let gaps = [0, 1].map(|axis| (self.low[axis] - from[axis]).max(from[axis] - self.high[axis]));
        Rank::across(gaps, self.lowest_id)
    }
}
