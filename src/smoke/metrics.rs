//! `tm.metric` over time, in bounded memory. Sums are whole numbers, so the order of adding changes nothing.

use serde::{Deserialize, Serialize};

const MOST_SERIES: usize = 1_000;
const MOST_BUCKETS: u64 = 128;
const MOST_NAME_BYTES: usize = 200;
const LARGEST: f64 = 1e18;
/// A sum's unit is the inverse of this.
const SCALE: f64 = (1u64 << 40) as f64;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Metrics {
    /// In the order of their keys.
    pub series: Vec<Series>,
    /// There were more series, and those with the last names were left out.
    pub is_cut: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub name: String,
    pub variant: usize,
    /// 0 for the whole game. Else a seat or, if different engines play, a position among the players.
    pub owner: u32,
    /// A bucket spans 2 to the power of this many ticks.
    shift: u32,
    buckets: Vec<Option<Bucket>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bucket {
    pub count: u64,
    sum: i128,
    pub min: f64,
    pub max: f64,
}

impl Bucket {
    fn of(value: f64) -> Self {
        // Adding zero turns -0 into 0, between which `min` would choose by order.
        let value = value.clamp(-LARGEST, LARGEST) + 0.0;
        Self { count: 1, sum: (value * SCALE) as i128, min: value, max: value }
    }

    fn join(self, other: Self) -> Self {
        Self {
            count: self.count.saturating_add(other.count),
            sum: self.sum.saturating_add(other.sum),
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    #[cfg(any(feature = "cli", test))]
    pub fn mean(&self) -> f64 {
        (self.sum as f64 / SCALE / self.count as f64).max(self.min).min(self.max)
    }
}

impl Series {
    fn add(&mut self, tick: u64, bucket: Bucket) {
        while tick >> self.shift >= MOST_BUCKETS {
            self.widen();
        }
        let at = (tick >> self.shift) as usize;
        self.buckets.resize(self.buckets.len().max(at + 1), None);
        self.buckets[at] = Some(self.buckets[at].map_or(bucket, |known| known.join(bucket)));
    }

    fn widen(&mut self) {
        self.shift += 1;
        self.buckets =
            self.buckets.chunks(2).map(|pair| pair.iter().flatten().copied().reduce(Bucket::join)).collect();
    }

    /// Each bucket that holds something, with its first tick.
    pub fn points(&self) -> impl Iterator<Item = (u64, Bucket)> {
        (0u64..).zip(&self.buckets).filter_map(|(at, bucket)| Some((at << self.shift, (*bucket)?)))
    }

    #[cfg(any(feature = "cli", test))]
    pub fn total(&self) -> Option<Bucket> {
        self.points().map(|(_, bucket)| bucket).reduce(Bucket::join)
    }
}

impl Metrics {
    pub fn add(&mut self, name: &str, variant: usize, owner: u32, tick: u64, value: f64) {
        if let Some(series) = self.find(&name[..name.floor_char_boundary(MOST_NAME_BYTES)], variant, owner) {
            series.add(tick, Bucket::of(value));
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        self.is_cut |= other.is_cut;
        for theirs in &other.series {
            if let Some(ours) = self.find(&theirs.name, theirs.variant, theirs.owner) {
                (ours.shift..theirs.shift).for_each(|_| ours.widen());
                theirs.points().for_each(|(tick, bucket)| ours.add(tick, bucket));
            }
        }
    }

    /// Whether what was read from a file is something that `add` could have made.
    pub fn is_sound(&self, variants: usize) -> bool {
        let is_in_range = |(_, Bucket { count, min, max, .. })| {
            count > 0 && -LARGEST <= min && min <= max && max <= LARGEST
        };
        self.series.iter().all(|series| {
            let is_bounded =
                series.buckets.len() as u64 <= MOST_BUCKETS && series.shift <= MOST_BUCKETS.leading_zeros();
            is_bounded && series.variant < variants && series.points().all(is_in_range)
        })
    }

    fn find(&mut self, name: &str, variant: usize, owner: u32) -> Option<&mut Series> {
        let found = self.series.binary_search_by(|known| {
            (&*known.name, known.variant, known.owner).cmp(&(name, variant, owner))
        });
        let at = found.unwrap_or_else(|at| {
            self.series
                .insert(at, Series { name: name.into(), variant, owner, shift: 0, buckets: Vec::new() });
            self.is_cut |= self.series.len() > MOST_SERIES;
            self.series.truncate(MOST_SERIES);
            at
        });
        self.series.get_mut(at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_split_and_order_gives_the_same_metrics() {
        let mut random = fastrand::Rng::with_seed(6);
        let mut samples: Vec<_> = (0..20_000)
            .map(|_| {
                (
                    format!("m{}", random.u32(..1_100)),
                    random.u64(..) >> random.u32(40..64),
                    random.f64() * 1e6 - 5e5,
                )
            })
            .collect();
        let collect = |samples: &[(String, u64, f64)]| {
            let mut metrics = Metrics::default();
            samples.iter().for_each(|(name, tick, value)| metrics.add(name, 0, 0, *tick, *value));
            metrics
        };
        let (whole, mut joined) = (collect(&samples), Metrics::default());
        random.shuffle(&mut samples);
        samples.chunks(3_000).for_each(|part| joined.absorb(&collect(part)));
        assert!(joined == whole);
        assert!(whole.is_cut && whole.is_sound(1) && whole.series.len() == MOST_SERIES);
    }

    #[test]
    fn a_long_game_fills_few_buckets() {
        let mut metrics = Metrics::default();
        (0..100_000).for_each(|tick| metrics.add("tick", 0, 0, tick, tick as f64));
        let total = metrics.series[0].total().unwrap();
        assert_eq!((total.count, total.min, total.mean(), total.max), (100_000, 0.0, 49_999.5, 99_999.0));
        assert_eq!(metrics.series[0].points().count(), 98);
    }
}
