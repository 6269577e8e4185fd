//! `tidemill show`.

use std::process::ExitCode;

use clap::Args;
use tidemill::Sim;
use tidemill::content::{Catalog, Explained, Scenario, Template};
use tidemill::schema::{Escape, Registry, Value, suggest};

use super::args::{LimitArgs, ModArgs};
use super::console::say;
use super::{Outcome, bad_usage};

/// Lines longer than this do not push the others' comments to the right.
const WIDEST_ALIGNED: usize = 48;

/// Show a template as it is after inheritance and patches, and where each value came from
#[derive(Args)]
#[command(after_help = "Examples:
  tidemill show garden          List the templates and scenarios
  tidemill show garden wheat    One template")]
pub struct Show {
    #[command(flatten)]
    mods: ModArgs,
    /// A template's id or a scenario's name; without it, all are listed
    id: Option<String>,
}

/// Lines of YAML, each with a comment that may be empty.
#[derive(Default)]
struct Listing(Vec<(String, String)>);

impl Show {
    pub fn execute(self, limits: &LimitArgs) -> Outcome {
        let sim = Sim::load(&self.mods.options(limits))?;
        let (catalog, registry) = (sim.catalog(), sim.registry());
        let mut listing = Listing::default();
        match &self.id {
            None => listing.index(catalog),
            Some(id) => {
                for template in catalog.templates.iter().filter(|template| is_called(&template.id, id)) {
                    listing.template(template, registry);
                }
                for scenario in catalog.scenarios.iter().filter(|scenario| scenario.name == *id) {
                    listing.scenario(scenario, catalog, registry);
                }
                if listing.0.is_empty() {
                    let names = catalog.scenarios.iter().map(|scenario| scenario.name.clone());
                    let help = suggest(id, catalog.ids.iter().map(Value::label).chain(names));
                    return Err(bad_usage(format!("no template or scenario is named `{id}`"), help));
                }
            }
        }
        listing.print();
        Ok(ExitCode::SUCCESS)
    }
}

fn is_called(id: &Value, name: &str) -> bool {
    id.as_text() == Some(name) || id.label() == name
}

impl Listing {
    fn line(&mut self, text: impl Into<String>, comment: impl ToString) {
        self.0.push((text.into(), comment.to_string()));
    }

    fn start_document(&mut self) {
        if !self.0.is_empty() {
            self.line("---", "");
        }
    }

    fn index(&mut self, catalog: &Catalog) {
        self.line("templates:", "");
        for Template { id, place, is_abstract, .. } in &catalog.templates {
            self.line(
                format!("  - {}", id.label()),
                format!("{place}{}", if *is_abstract { ", abstract" } else { "" }),
            );
        }
        self.line("scenarios:", "");
        for Scenario { name, place, .. } in &catalog.scenarios {
            self.line(format!("  - {}", name.escaped()), place);
        }
    }

    fn template(&mut self, template: &Template, registry: &Registry) {
        self.start_document();
        self.line(format!("id: {}", template.id.label()), &template.place);
        if !template.parents.is_empty() {
            let parents: Vec<_> = template.parents.iter().map(Value::label).collect();
            self.line(format!("extends: [{}]", parents.join(", ")), "");
        }
        if template.is_abstract {
            self.line("abstract: true", "");
        }
        self.values(&template.explain_properties(registry), 0);
        self.line("components:", "");
        self.values(&template.explain_components(registry), 1);
    }

    fn values(&mut self, values: &[Explained], depth: usize) {
        for Explained { key, value, place, adjusts, parts } in values {
            let origin = match (place, adjusts) {
                (None, _) => "default".into(),
                (Some(place), None) => place.to_string(),
                (Some(place), Some(first)) => format!("{place}, changing {first}"),
            };
            let shown = if parts.is_empty() { format!(" {value}") } else { String::new() };
            self.line(format!("{}{}:{shown}", "  ".repeat(depth), key.label()), origin);
            self.values(parts, depth + 1);
        }
    }

    fn scenario(&mut self, scenario: &Scenario, catalog: &Catalog, registry: &Registry) {
        self.start_document();
        self.line(format!("scenario: {}", scenario.name.escaped()), &scenario.place);
        self.line("spawn:", "");
        for spawn in &scenario.spawns {
            let template = spawn.template.map_or("null".into(), |at| catalog.templates[at].id.label());
            self.line(format!("  - template: {template}"), &spawn.place);
            self.line(format!("    count: {}", spawn.count), "");
            if !spawn.overrides.is_empty() {
                self.line("    components:", "");
            }
            for data in &spawn.overrides {
                self.line(
                    format!("      {}: {}", registry.schema(data.component).name, data.given),
                    &data.place,
                );
            }
        }
    }

    fn print(&self) {
        let widths = self.0.iter().map(|(text, _)| text.chars().count());
        let width = widths.filter(|&width| width <= WIDEST_ALIGNED).max().unwrap_or(0);
        for (text, comment) in &self.0 {
            if comment.is_empty() { say(text) } else { say(format_args!("{text:width$}  # {comment}")) }
        }
    }
}
