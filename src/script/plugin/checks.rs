//! The quick yes for what a native system wrote. The reason for a no comes from the schema.

use crate::schema::{Context, EntityId, Field, Fill, Kind, Mismatch, Range, Type, Value, conform};

/// Adding this and taking it away again rounds a small number to an integer, and -0 to 0.
const ROUNDER: f64 = (3u64 << 51) as f64;
const SMALL: Range = Range { min: -((1u64 << 51) as f64), max: (1u64 << 51) as f64 };

#[derive(Clone, Copy)]
enum Rule {
    Within(Range),
    Whole(Range),
    Entity,
}

/// For the fields that allow less than every number.
pub struct Rules {
    width: usize,
    by_field: Vec<(usize, Rule)>,
}

impl Rules {
    pub fn new(fields: &[Field]) -> Self {
        let rule = |field: &Field| match &field.ty.kind {
            Kind::Number(range) => (*range != Range::ALL).then_some(Rule::Within(*range)),
            Kind::Int(Range { min, max }) => {
                Some(Rule::Whole(Range { min: min.max(SMALL.min), max: max.min(SMALL.max) }))
            }
            Kind::Enum(values) => Some(Rule::Whole(Range { min: 1.0, max: values.len() as f64 })),
            Kind::Bool => Some(Rule::Whole(Range { min: 0.0, max: 1.0 })),
            _ => Some(Rule::Entity),
        };
        let by_field = fields.iter().enumerate().filter_map(|(at, field)| Some((at, rule(field)?)));
        Self { width: fields.len(), by_field: by_field.collect() }
    }

    /// Whether the structs are certainly valid. No test branches, so that they cost little beside a system.
    pub fn accept(&self, structs: &[f64]) -> bool {
        let is_within = |range: Range, cell: f64| (range.min <= cell) & (cell <= range.max);
        let is_whole = |cell: f64| (cell + ROUNDER - ROUNDER).to_bits() == cell.to_bits();
        !has_nan(structs)
            && self.by_field.iter().all(|&(at, rule)| {
                let cells = structs.chunks_exact(self.width).map(|row| row[at]);
                match rule {
                    Rule::Within(range) => cells.fold(true, |ok, cell| ok & is_within(range, cell)),
                    Rule::Whole(range) => {
                        cells.fold(true, |ok, cell| ok & is_within(range, cell) & is_whole(cell))
                    }
                    Rule::Entity => cells.fold(true, |ok, cell| {
                        ok & (cell.to_bits() == 0 || EntityId::from_number(cell).is_some())
                    }),
                }
            })
    }
}

fn has_nan(cells: &[f64]) -> bool {
    #[inline(always)]
    fn scan(cells: &[f64]) -> bool {
        // One instruction tests two vectors at once.
        let (front, back) = (&cells[..cells.len().div_ceil(2)], &cells[cells.len() / 2..]);
        front.iter().zip(back).fold(0, |found, (a, b)| found | -i64::from(a.is_nan() | b.is_nan())) != 0
    }

    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn wide_scan(cells: &[f64]) -> bool {
            scan(cells)
        }
        // SAFETY: the processor has the feature.
        return unsafe { wide_scan(cells) };
    }
    scan(cells)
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
