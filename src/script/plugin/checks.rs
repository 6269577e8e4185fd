//! The quick yes for what a native system wrote. The reason for a no comes from the schema.

use crate::schema::{Context, EntityId, Field, Fill, Kind, Mismatch, Range, Type, Value, conform};

/// Adding this and taking it away again rounds a small number to an integer, and -0 to 0.
const ROUNDER: f64 = (3u64 << 51) as f64;
const SMALL: Range = Range { min: -((1u64 << 51) as f64), max: (1u64 << 51) as f64 };

const LANES: usize = 4;

/// What a valid cell survives unchanged, and NaN never does: being clamped, and then rounded.
#[derive(Clone, Copy)]
struct Rule {
    range: Range,
    /// Both are added. -0 is the one number whose sum with any other is that other, bit for bit.
    rounders: [f64; 2],
}

impl Rule {
    fn of(field: &Field) -> Self {
        let whole = |min: f64, max: f64| Self {
            range: Range { min: min.max(SMALL.min), max: max.min(SMALL.max) },
            rounders: [ROUNDER, -ROUNDER],
        };
        match &field.ty.kind {
            Kind::Number(range) => Self { range: *range, rounders: [-0.0; 2] },
            Kind::Int(range) => whole(range.min, range.max),
            Kind::Enum(values) => whole(1.0, values.len() as f64),
            Kind::Bool => whole(0.0, 1.0),
            _ => whole(0.0, SMALL.max),
        }
    }

    /// The bits that do not survive.
    #[inline(always)]
    fn harm(&self, cell: f64) -> u64 {
        let raised = if cell > self.range.min { cell } else { self.range.min };
        let clamped = if raised < self.range.max { raised } else { self.range.max };
        (clamped + self.rounders[0] + self.rounders[1]).to_bits() ^ cell.to_bits()
    }
}

pub struct Rules {
    by_field: Vec<Rule>,
    /// Every field takes any number but NaN.
    is_plain: bool,
    /// The fields that hold an entity.
    links: Vec<usize>,
}

impl Rules {
    pub fn new(fields: &[Field]) -> Self {
        Self {
            by_field: fields.iter().map(Rule::of).collect(),
            is_plain: fields.iter().all(|field| field.ty.kind == Kind::Number(Range::ALL)),
            links: (0..fields.len()).filter(|&at| fields[at].ty.kind == Kind::Entity).collect(),
        }
    }

    /// Whether the structs are certainly valid.
    pub fn accept(&self, structs: &[f64]) -> bool {
        let is_link = |cell: f64| cell == 0.0 || EntityId::from_number(cell).is_some();
        let rows = structs.chunks_exact(self.by_field.len());
        widely(
            #[inline(always)]
            || self.is_plain && has_finite_sum(structs) || self.harm(structs) == 0,
        ) && self.links.iter().all(|&at| rows.clone().all(|row| is_link(row[at])))
    }

    /// The rules repeat after `LANES` structs, so each stretch of that many cells is tested as one vector.
    #[inline(always)]
    fn harm(&self, structs: &[f64]) -> u64 {
        let (width, mut harms) = (self.by_field.len(), [0; LANES]);
        let groups = structs.chunks_exact(LANES * width);
        for first in (0..LANES * width).step_by(LANES) {
            let rules: [Rule; LANES] = std::array::from_fn(|lane| self.by_field[(first + lane) % width]);
            for cells in groups.clone().filter_map(|group| group[first..].first_chunk::<LANES>()) {
                harms = std::array::from_fn(|lane| harms[lane] | rules[lane].harm(cells[lane]));
            }
        }
        let rest =
            groups.remainder().iter().zip(self.by_field.iter().cycle()).map(|(&cell, rule)| rule.harm(cell));
        harms.into_iter().chain(rest).fold(0, |all, harm| all | harm)
    }
}

/// The cheapest proof that there is no NaN.
#[inline(always)]
fn has_finite_sum(cells: &[f64]) -> bool {
    let (groups, rest) = cells.as_chunks::<32>();
    let mut sums = [0.0; 32];
    for group in groups {
        sums.iter_mut().zip(group).for_each(|(sum, cell)| *sum += cell);
    }
    sums.iter().chain(rest).fold(true, |is_fine, sum| is_fine & sum.is_finite())
}

/// Runs `work`, as far as it is inlined, with wider vectors where the processor has them. The results are the same.
#[inline(always)]
fn widely<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has the feature.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// The cell as a script would have written it, or what a script would have been told.
pub fn conform_cell(ty: &Type, cell: f64) -> Result<f64, Mismatch> {
    let known = Some(ty.cell_value(cell))
        .filter(|value| ty.to_cell(value) == cell && (!value.is_nil() || ty.allows_nil()));
    let value = known.unwrap_or_else(|| match ty.kind {
        // As a number it could pass for one of an enum of integers.
        Kind::Enum(_) => Value::from(&*format!("Choice::new({})", cell - 1.0)),
        _ => cell.into(),
    });
    let conformed = conform(ty, value, Context { fill: Fill::Nothing, templates: None });
    conformed.map(|value| ty.to_cell(&value)).map_err(|mut found| found.swap_remove(0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::script::plugin::{choice, flag, int, link, number};

    #[test]
    fn the_quick_yes_is_never_given_to_a_cell_that_the_schema_would_change() {
        let types = [
            number(),
            number().within(-1.0, 2.0),
            int(),
            int().within(1.0, 2.0),
            flag(),
            link(),
            choice(["a", "b"]),
        ];
        let odd = [f64::NAN, f64::INFINITY, -0.0, 0.0, -1.0, 0.5, 2.0, 3.0, 16_777_216.0, 1e17];
        let mut dice = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let width = dice.usize(1..6);
            let field = |_| Field { name: "a".into(), ty: types[dice.usize(..types.len())].clone() };
            let fields: Vec<_> = (0..width).map(field).collect();
            let rules = Rules::new(&fields);
            let mut cells = vec![1.0; fields.len() * dice.usize(1..50)];
            assert!(rules.accept(&cells));
            let (at, cell) = (dice.usize(..cells.len()), odd[dice.usize(..odd.len())]);
            cells[at] = cell;
            let is_valid = conform_cell(&fields[at % fields.len()].ty, cell)
                .is_ok_and(|it| it.to_bits() == cell.to_bits());
            assert!(is_valid || !rules.accept(&cells), "{cell} at {at} of {fields:?}");
        }
    }
}
